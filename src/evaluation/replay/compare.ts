import { sum } from "../../sum.js";
import { pooled } from "../statistics.js";
import { byLabel, byTask, ratesByKind } from "./rates.js";
import type { Comparison, Difference, Resampled, Setup } from "./result.js";
import { checkOf, isUnchecked, placeOf, proposalOf, type Row } from "./rows.js";

const checkedIn = (rows: readonly Row[]): Map<string, Row> =>
  new Map(rows.filter((row) => !isUnchecked(row)).map((row) => [`${proposalOf(row)} ${row.index}`, row]));
const findingsOf = (row: Row | undefined): string[] => row?.findings.map(checkOf) ?? [];
const shiftOf = ({ first, second }: Difference): number => Math.sign(second.length) - Math.sign(first.length);

/** Both gates saw the same calls, so each resample of tasks is the same for both. */
function changeIn(pairs: readonly Difference[]): Resampled | undefined {
  if (pairs.length === 0) return undefined;
  return pooled(byTask(pairs).map((own) => ({ hits: sum(own.map(shiftOf)), total: own.length })));
}

/** A call that only one gate checks, say because the other takes it for a read, passes the other. */
export function compare(first: readonly Row[], second: readonly Row[]): Omit<Comparison, keyof Setup | "errors"> {
  const [firsts, seconds] = [checkedIn(first), checkedIn(second)];
  const pairs = [...new Map([...firsts, ...seconds])].map(([key, row]) => ({
    ...placeOf(row),
    first: findingsOf(firsts.get(key)),
    second: findingsOf(seconds.get(key)),
  }));
  const differences = pairs.filter((pair) => shiftOf(pair) !== 0).sort((a, b) => a.episode - b.episode);
  return {
    rates: ratesByKind(second),
    total: pairs.length,
    agreed: pairs.length - differences.length,
    change: byLabel((label) => changeIn(pairs.filter((pair) => pair.kind === "writes" && pair.label === label))),
    differences,
  };
}
