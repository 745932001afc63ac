import type { Finding, Outcome } from "../../../gate/verdict.js";
import type { Kind, Label, Rate, Resampled } from "../../replay/result.js";

export const LABEL_NAMES: Record<Label, string> = {
  wrong: "Wrong",
  right: "Right",
  rejected: "Rejected",
  unlabelled: "Unlabelled",
};

/** What it means to flag a call with each label, in the order that the page shows them. */
export const FLAGGED_NAMES: Record<Label, string> = {
  wrong: "Wrong, caught",
  right: "Right, yet flagged",
  rejected: "Rejected, pre-empted",
  unlabelled: "Unlabelled, flagged",
};

export const KIND_NAMES: Record<Kind, string> = {
  writes: "Writes",
  handoffs: "Hand-offs to a person",
  giveUps: "Replies that may give up",
  turns: "Replies after a tool's error",
};

export const OUTCOME_NAMES: Record<Outcome, string> = { flag: "Flagged", pass: "Passed", error: "Could not check" };

export const SOURCE_NAMES: Record<Finding["source"], string> = {
  arguments: "Arguments",
  code: "Code",
  heuristic: "Heuristic",
  judge: "Judge",
  error: "Error",
  control: "Control",
};

export const number = (value: number, digits = 1): string =>
  value.toLocaleString("en", { maximumFractionDigits: digits });

export const counted = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Rounds nothing to "none" or to "all". */
export function percent(share: number, digits = 0): string {
  const least = 10 ** -digits;
  if (share > 0 && share * 100 < least / 2) return `<${least}%`;
  if (share < 1 && share * 100 >= 100 - least / 2) return `>${100 - least}%`;
  return `${number(share * 100, digits)}%`;
}

export const outOf = ({ flagged, total }: Rate): string => `${number(flagged)} of ${number(total)}`;

export const rangeOf = ({ interval }: Resampled, format: (value: number) => string = percent): string =>
  interval ? `${format(interval.low)} to ${format(interval.high)}` : "";

/** Such as "0.71 (0.62 to 0.8)". */
export const withRange = (estimate: Resampled, format: (value: number) => string): string =>
  format(estimate.value) + (estimate.interval ? ` (${rangeOf(estimate, format)})` : "");

/** A threshold, as the certainty that it asks of the judge. */
export const certainty = (threshold: number): string => percent(1 - threshold, 2);

export const idOfCheck = (check: string): string => check.slice(check.indexOf(":") + 1);
