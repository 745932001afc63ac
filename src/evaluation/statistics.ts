import { quantile } from "d3-array";
import { randomLcg } from "d3-random";
import { sum } from "../sum.js";

/** A 95% interval. */
export interface Interval {
  low: number;
  high: number;
}

export interface Estimate {
  value: number;
  interval: Interval;
}

/** What one task adds to a rate. */
export interface Tally {
  hits: number;
  total: number;
}

const RESAMPLES = 2000;
const SEED = 1;
const TAIL = 0.025;
/** Below this, resampling shows too little of the spread between tasks. */
const FEW_TASKS = 10;

/**
 * The percentile interval of a statistic, over resamples of whole groups. The same groups in the same order always
 * give the same interval. A resample whose statistic is NaN is left out. Null when resampling shows no spread, as with
 * one group. The sample's array is reused between calls.
 */
export function bootstrap<Group>(
  groups: readonly Group[],
  statistic: (sample: readonly Group[]) => number,
): Interval | null {
  const random = randomLcg(SEED);
  const sample = [...groups];
  const values = Array.from({ length: RESAMPLES }, () => {
    for (let i = 0; i < groups.length; i++) sample[i] = groups[Math.floor(random() * groups.length)] as Group;
    return statistic(sample);
  });
  const [low = 0, high = 0] = [TAIL, 1 - TAIL].map((share) => quantile(values, share));
  // Sums in another order differ by rounding, which is no spread.
  return high - low > 1e-12 ? { low, high } : null;
}

/** Widens an interval for a kind of task that all of `tasks` draws may have missed: Clopper-Pearson's bound for 0 of n. */
function allowForUnseen(seen: Interval | null, value: number, tasks: number, range: Interval): Interval {
  const unseen = 1 - TAIL ** (1 / tasks);
  return {
    low: Math.min(seen?.low ?? value, value + unseen * (range.low - value)),
    high: Math.max(seen?.high ?? value, value + unseen * (range.high - value)),
  };
}

function pooled(tallies: readonly Tally[]): number {
  let [hits, total] = [0, 0];
  for (const tally of tallies) {
    hits += tally.hits;
    total += tally.total;
  }
  return hits / total;
}

/** Hits over total, from one tally a task in any order. Null when there is nothing to count. Never of zero width. */
export function rate(tallies: readonly Tally[]): Estimate | null {
  const tasks = tallies.filter(({ total }) => total > 0).sort((a, b) => a.total - b.total || a.hits - b.hits);
  if (tasks.length === 0) return null;
  const value = pooled(tasks);
  // Most checks never flag most labels, and no resample could differ.
  const seen = value > 0 && value < 1 ? bootstrap(tasks, pooled) : null;
  return { value, interval: allowForUnseen(seen, value, tasks.length, { low: 0, high: 1 }) };
}

/** The mean of paired differences between two shares, one a task in any order. Never of zero width. */
export function meanDifference(differences: readonly number[]): Estimate | null {
  if (differences.length === 0) return null;
  const tasks = differences.toSorted((a, b) => a - b);
  const mean = (sample: readonly number[]): number => sum(sample) / sample.length;
  const value = mean(tasks);
  const seen = bootstrap(tasks, mean);
  if (seen && tasks.length >= FEW_TASKS) return { value, interval: seen };
  return { value, interval: allowForUnseen(seen, value, tasks.length, { low: -1, high: 1 }) };
}
