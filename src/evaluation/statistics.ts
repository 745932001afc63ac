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

/** Its interval is null when resampling the tasks shows no spread, as with one task. */
export interface Resampled {
  value: number;
  interval: Interval | null;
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

/** How often each task counts: once in the data, and as often as it was drawn in a resample. */
type Weights = Uint32Array;

/**
 * A statistic with its percentile interval, over resamples of whole tasks. The same tasks in the same order always give
 * the same interval. A resample whose statistic is NaN is left out.
 */
export function bootstrap(tasks: number, statistic: (weights: Weights) => number): Resampled {
  const random = randomLcg(SEED);
  const weights = new Uint32Array(tasks).fill(1);
  const value = statistic(weights);
  const values = new Float64Array(RESAMPLES).map(() => {
    weights.fill(0);
    for (let drawn = 0; drawn < tasks; drawn++) (weights[Math.floor(random() * tasks)] as number)++;
    return statistic(weights);
  });
  const [low = 0, high = 0] = [TAIL, 1 - TAIL].map((share) => quantile(values, share));
  // Sums in another order differ by rounding, which is no spread.
  return { value, interval: high - low > 1e-12 ? { low, high } : null };
}

/** Hits over total, from one tally a task. */
export function pooled(tallies: readonly Tally[]): Resampled {
  // Typed arrays, because each is read two thousand times.
  const [hits, totals] = [
    Float64Array.from(tallies, ({ hits }) => hits),
    Float64Array.from(tallies, ({ total }) => total),
  ];
  const weighted = (values: Float64Array, weights: Weights): number => {
    let total = 0;
    for (let task = 0; task < values.length; task++) total += (values[task] as number) * (weights[task] as number);
    return total;
  };
  return bootstrap(tallies.length, (weights) => weighted(hits, weights) / weighted(totals, weights));
}

/** Widens an interval for a kind of task that all of `tasks` draws may have missed: Clopper-Pearson's bound for 0 of n. */
function allowForUnseen(seen: Interval | null, value: number, tasks: number, range: Interval): Interval {
  const unseen = 1 - TAIL ** (1 / tasks);
  return {
    low: Math.min(seen?.low ?? value, value + unseen * (range.low - value)),
    high: Math.max(seen?.high ?? value, value + unseen * (range.high - value)),
  };
}

/** Hits over total, from one tally a task in any order. Null when there is nothing to count. Never of zero width. */
export function rate(tallies: readonly Tally[]): Estimate | null {
  const tasks = tallies.filter(({ total }) => total > 0).sort((a, b) => a.total - b.total || a.hits - b.hits);
  if (tasks.length === 0) return null;
  const value = sum(tasks.map(({ hits }) => hits)) / sum(tasks.map(({ total }) => total));
  // Most checks never flag most labels, and no resample could differ.
  const seen = value > 0 && value < 1 ? pooled(tasks).interval : null;
  return { value, interval: allowForUnseen(seen, value, tasks.length, { low: 0, high: 1 }) };
}

/** The mean of paired differences between two shares, one a task in any order. Never of zero width. */
export function meanDifference(differences: readonly number[]): Estimate | null {
  if (differences.length === 0) return null;
  const tasks = differences.toSorted((a, b) => a - b);
  const { value, interval: seen } = pooled(tasks.map((hits) => ({ hits, total: 1 })));
  if (seen && tasks.length >= FEW_TASKS) return { value, interval: seen };
  return { value, interval: allowForUnseen(seen, value, tasks.length, { low: -1, high: 1 }) };
}
