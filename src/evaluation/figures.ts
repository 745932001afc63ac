// How figures are written, at a terminal and in the report.
import type { Resampled } from "./statistics.js";

/** A decimal only where the figure would otherwise hide most of itself. Nothing is rounded to none or to all. */
export function points(share: number, digits = Math.abs(share) < 0.1 || share > 0.99 ? 1 : 0): string {
  const [rounded, least] = [Number((100 * share).toFixed(digits)), 10 ** -digits];
  if (share > 0 && rounded === 0) return `<${least}`;
  return share < 1 && rounded === 100 ? `>${100 - least}` : String(rounded);
}

export const percent = (share: number, digits?: number): string => `${points(share, digits)}%`;

type Format = (value: number) => string;

export const rangeOf = ({ interval }: Resampled, format: Format = percent): string =>
  interval ? `${format(interval.low)} to ${format(interval.high)}` : "";

/** Such as "0.71 (0.62 to 0.8)". */
export const withInterval = (estimate: Resampled, format: Format = points): string =>
  format(estimate.value) + (estimate.interval ? ` (${rangeOf(estimate, format)})` : "");
