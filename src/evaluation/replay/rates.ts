import { rate } from "../statistics.js";
import { type DecisionPlace, KINDS, type Kind, LABELS, type Label, type Rate, type Rates } from "./result.js";

type Counted = Pick<DecisionPlace, "task" | "label">;

export function byLabel<T>(make: (label: Label) => T): Record<Label, T> {
  return Object.fromEntries(LABELS.map((label) => [label, make(label)])) as Record<Label, T>;
}

export function byKind<T>(make: (kind: Kind) => T): Record<Kind, T> {
  return Object.fromEntries(KINDS.map((kind) => [kind, make(kind)])) as Record<Kind, T>;
}

/** Calls of one task are alike, so intervals resample whole tasks. */
export function byTask<T extends Counted>(rows: readonly T[]): T[][] {
  return [...Map.groupBy(rows, ({ task }) => task).values()];
}

function rateOf<T extends Counted>(rows: readonly T[], isFlagged: (row: T) => boolean | undefined): Rate {
  const share = rate(byTask(rows).map((own) => ({ hits: own.filter(isFlagged).length, total: own.length })));
  return { total: rows.length, flagged: rows.filter(isFlagged).length, ...(share && { share }) };
}

export function ratesOf<T extends Counted>(rows: readonly T[], isFlagged: (row: T) => boolean | undefined): Rates {
  return byLabel((label) =>
    rateOf(
      rows.filter((row) => row.label === label),
      isFlagged,
    ),
  );
}

export function ratesByKind(rows: readonly (DecisionPlace & { isFlagged: boolean })[]): Record<Kind, Rates> {
  return byKind((kind) =>
    ratesOf(
      rows.filter((row) => row.kind === kind),
      ({ isFlagged }) => isFlagged,
    ),
  );
}
