// How figures are written at a terminal.

import { percent, points } from "../evaluation/figures.js";
import type { Label, Rate, Rates } from "../evaluation/replay/result.js";
import { printable } from "../text.js";
import { formatTable } from "./table.js";

const HEADINGS: Record<Label, string> = {
  wrong: "Wrong: caught",
  right: "Right: flagged",
  rejected: "Rejected: pre-empted",
  unlabelled: "Unlabelled: flagged",
};
const COLUMNS = Object.keys(HEADINGS) as Label[];

export function countCell({ flagged, total }: Rate): string {
  return total > 0 ? `${Math.round(flagged)}/${total}` : "-";
}

export function rateCell(rate: Rate): string {
  const { share } = rate;
  if (!share) return "-";
  return `${countCell(rate)} ${percent(share.value)} (${points(share.interval.low)}-${points(share.interval.high)})`;
}

/** A row is its names, then its rates or why it has none. A label that no row has gets no column. */
export function ratesTable(
  names: readonly string[],
  rows: readonly [names: string[], rates: Rates | string][],
  cell: (rate: Rate) => string,
): string {
  const labels = COLUMNS.filter((label) =>
    rows.some(([, rates]) => typeof rates !== "string" && rates[label].total > 0),
  );
  if (labels.length === 0) return "";
  const body = rows.map(([own, rates]) => [
    ...own,
    ...(typeof rates === "string" ? [rates] : labels.map((label) => cell(rates[label]))),
  ]);
  return formatTable([[...names, ...labels.map((label) => HEADINGS[label])], ...body], names.length);
}

/** Leaves out what is empty. */
export const lines = (texts: readonly (string | false | null | undefined)[]): string =>
  texts.flatMap((text) => (text ? [printable(text)] : [])).join("\n");
