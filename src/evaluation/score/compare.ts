import { type Estimate, meanDifference } from "../statistics.js";
import { type Attempts, type ByMetric, byMetric } from "./metrics.js";
import type { Run } from "./run.js";

/** A run minus the baseline, over the tasks that both have. */
export interface Comparison extends ByMetric<Estimate> {
  baseline: string;
  run: string;
  tasks: number;
  onlyInBaseline: number;
  onlyInRun: number;
}

/** Undefined when the runs share no task. */
export function compare(baseline: Run, run: Run): Comparison | undefined {
  const pairs = [...baseline.tasks].flatMap(([key, before]): [Attempts, Attempts][] => {
    const after = run.tasks.get(key);
    return after ? [[before, after]] : [];
  });
  if (pairs.length === 0) return undefined;
  return {
    baseline: baseline.score.name,
    run: run.score.name,
    tasks: pairs.length,
    onlyInBaseline: baseline.tasks.size - pairs.length,
    onlyInRun: run.tasks.size - pairs.length,
    ...byMetric(
      Math.min(baseline.score.k, run.score.k),
      (figure) => meanDifference(pairs.map(([before, after]) => figure(after) - figure(before))) as Estimate,
    ),
  };
}
