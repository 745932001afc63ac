import { flatRollup, quantile } from "d3-array";
import { randomBinomial, randomLcg } from "d3-random";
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

/** From this many tasks of a kind on average, one binomial draw for each kind is quicker than a draw for each task. */
const CROWDED = 200;

/** How many tasks there are of each kind: in the data, or in a resample. */
type Counts = Uint32Array;

/** Each call draws as many tasks as there are, with replacement. Its result is good until the next. */
function resampler(counts: Counts): () => Counts {
  const random = randomLcg(SEED);
  const binomial = randomBinomial.source(random);
  const kinds = Uint32Array.from([...counts].flatMap((count, kind) => Array(count).fill(kind)));
  const tasks = kinds.length;
  const drawn = new Uint32Array(counts.length);
  const taskByTask = (): Counts => {
    drawn.fill(0);
    for (let n = 0; n < tasks; n++) (drawn[kinds[Math.floor(random() * tasks)] as number] as number)++;
    return drawn;
  };
  const kindByKind = (): Counts => {
    let [toDraw, toDrawFrom] = [tasks, tasks];
    return counts.map((count) => {
      const ofKind = binomial(toDraw, count / toDrawFrom)();
      toDraw -= ofKind;
      toDrawFrom -= count;
      return ofKind;
    });
  };
  return tasks < CROWDED * counts.length ? taskByTask : kindByKind;
}

/**
 * A statistic with its percentile interval, over resamples of whole tasks. The same kinds in the same order always give
 * the same interval. A resample whose statistic is NaN is left out.
 */
export function bootstrap(counts: Counts, statistic: (counts: Counts) => number): Resampled {
  const resample = resampler(counts);
  const values = new Float64Array(RESAMPLES).map(() => statistic(resample()));
  const [low = 0, high = 0] = [TAIL, 1 - TAIL].map((share) => quantile(values, share));
  // Sums in another order differ by rounding, which is no spread.
  return { value: statistic(counts), interval: high - low > 1e-12 ? { low, high } : null };
}

/** Hits over total, from one tally a task in any order. */
export function pooled(tallies: readonly Tally[]): Resampled {
  const kinds = flatRollup(
    tallies,
    ({ length }) => length,
    ({ hits }) => hits,
    ({ total }) => total,
  ).sort(([hitsA, totalA], [hitsB, totalB]) => totalA - totalB || hitsA - hitsB);
  return bootstrap(
    Uint32Array.from(kinds, ([, , count]) => count),
    (counts) => {
      let [hits, total] = [0, 0];
      for (let kind = 0; kind < kinds.length; kind++) {
        const tally = kinds[kind] as [number, number, number];
        hits += tally[0] * (counts[kind] as number);
        total += tally[1] * (counts[kind] as number);
      }
      return hits / total;
    },
  );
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
  const tasks = tallies.filter(({ total }) => total > 0);
  if (tasks.length === 0) return null;
  const value = sum(tasks.map(({ hits }) => hits)) / sum(tasks.map(({ total }) => total));
  // Most checks never flag most labels, and no resample could differ.
  const seen = value > 0 && value < 1 ? pooled(tasks).interval : null;
  return { value, interval: allowForUnseen(seen, value, tasks.length, { low: 0, high: 1 }) };
}

/** The mean of paired differences between two shares, one a task in any order. Never of zero width. */
export function meanDifference(differences: readonly number[]): Estimate | null {
  if (differences.length === 0) return null;
  const tasks = differences.length;
  const { value, interval: seen } = pooled(differences.map((hits) => ({ hits, total: 1 })));
  if (seen && tasks >= FEW_TASKS) return { value, interval: seen };
  return { value, interval: allowForUnseen(seen, value, tasks, { low: -1, high: 1 }) };
}

/** By nearest rank, so it is always a value that was measured. */
export function percentile(values: readonly number[], percent: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1] as number;
}
