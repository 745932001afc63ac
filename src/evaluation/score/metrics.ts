/** One task's trials. */
export interface Attempts {
  trials: number;
  solved: number;
}

export type Metric = (task: Attempts, k: number) => number;

/** The chance that k trials, drawn without replacement, are all among `count`: C(count, k) / C(trials, k). */
function allAmong(count: number, trials: number, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(count - drawn, 0) / (trials - drawn);
  return chance;
}

/** Unbiased for any k up to the number of trials. */
export const METRICS = {
  passAt: ({ trials, solved }, k) => 1 - allAmong(trials - solved, trials, k),
  passHat: ({ trials, solved }, k) => allAmong(solved, trials, k),
} satisfies Record<string, Metric>;

/** A figure for each metric, keyed by k. */
export type ByMetric<T> = Record<keyof typeof METRICS, Record<number, T>>;

export function byMetric<T>(largestK: number, figure: (ofTask: (task: Attempts) => number) => T): ByMetric<T> {
  const ks = Array.from({ length: largestK }, (_, index) => index + 1);
  const byK = (metric: Metric): Record<number, T> =>
    Object.fromEntries(ks.map((k) => [k, figure((task) => metric(task, k))]));
  return { passAt: byK(METRICS.passAt), passHat: byK(METRICS.passHat) };
}
