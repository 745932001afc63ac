import { extent, rollup } from "d3-array";
import { InputError } from "../../errors.js";
import { sum } from "../../sum.js";
import { type Estimate, type Interval, rate } from "../statistics.js";
import { type Attempts, type ByMetric, byMetric } from "./metrics.js";
import type { FileTrials, Source } from "./trials.js";

export interface RunScore extends ByMetric<number> {
  name: string;
  sources: Source[];
  tasks: number;
  trials: number;
  /** The largest k that has figures. */
  k: number;
  intervals: ByMetric<Interval>;
  /** Trials that stopped on an infrastructure error, and are left out. */
  neverRan: number;
  /** Trials without a reward, which count as failed. */
  unrewarded: number;
  /** Tasks with no trial that ran, or fewer than the k that was asked for. */
  tasksLeftOut: number;
  /** Tasks with fewer trials than the most that any has. */
  tasksShort: number;
  unreadable: FileTrials["problems"];
}

export interface Run {
  score: RunScore;
  tasks: Map<string, Attempts>;
}

export interface RunOptions {
  k: number | undefined;
  /** Task ids repeat between domains, so they need their domain where several meet. */
  hasManyDomains: boolean;
}

export function scoreRun(name: string, files: readonly FileTrials[], options: RunOptions): Run {
  const trials = files.flatMap(({ source, trials }) =>
    trials.map((trial) => ({ ...trial, key: JSON.stringify([options.hasManyDomains && source.domain, trial.taskId]) })),
  );
  const all = rollup(
    trials,
    (ofTask) => ({
      trials: ofTask.filter(({ neverRan }) => !neverRan).length,
      solved: ofTask.filter(({ solved }) => solved).length,
    }),
    ({ key }) => key,
  );
  const tasks = new Map([...all].filter(([, task]) => task.trials >= (options.k ?? 1)));
  const counted = [...tasks.values()];
  const [fewest, most = 0] = extent(counted, (task) => task.trials);
  if (fewest === undefined) throw new InputError(`${name} has no task with ${options.k ?? 1} or more trials`);
  const k = options.k ?? fewest;
  const score = {
    name,
    sources: files.map(({ source }) => source),
    tasks: tasks.size,
    trials: sum(counted.map((task) => task.trials)),
    k,
    ...byMetric(k, (figure) => sum(counted.map(figure)) / counted.length),
    intervals: byMetric(
      k,
      (figure) => (rate(counted.map((task) => ({ hits: figure(task), total: 1 }))) as Estimate).interval,
    ),
    neverRan: trials.filter(({ neverRan }) => neverRan).length,
    unrewarded: trials.filter(({ neverRan, solved }) => !neverRan && solved === undefined).length,
    tasksLeftOut: all.size - tasks.size,
    tasksShort: counted.filter((task) => task.trials < most).length,
    unreadable: files.flatMap(({ problems }) => problems),
  };
  return { score, tasks };
}
