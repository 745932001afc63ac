import { resolve } from "node:path";
import { InputError } from "../../errors.js";
import { distinctFiles } from "../readers/records.js";
import { addBfclTrials } from "./bfcl-tasks.js";
import { type Comparison, compare } from "./compare.js";
import { distinct, notesOn } from "./notes.js";
import { type RunScore, scoreRun } from "./run.js";
import { type FileTrials, readTrials } from "./trials.js";

/** A file, or the files whose trials make one run. */
export type RunFiles = string | { name: string; files: readonly string[] };

export interface ScoreOptions {
  /** The largest k. Tasks with fewer trials are left out. By default, the fewest trials that a task has. */
  k?: number;
}

export interface ScoreReport {
  runs: RunScore[];
  /** Each later run against the first. */
  comparisons: Comparison[];
  notes: string[];
}

async function readRun(run: RunFiles): Promise<{ name: string; files: FileTrials[] }> {
  const { name, files } = typeof run === "string" ? { name: run, files: [run] } : run;
  const read = new Map<string, FileTrials>();
  for (const file of await distinctFiles(files)) {
    const trials = await readTrials(file);
    // A BFCL result file beside its score file is still one trial of each task.
    read.set(resolve(trials.sheet?.path ?? file), trials);
  }
  return { name, files: [...read.values()] };
}

/** pass@k and pass^k of each run, and the paired difference of each from the first. */
export async function score(runFiles: readonly RunFiles[], { k }: ScoreOptions = {}): Promise<ScoreReport> {
  if (k !== undefined && !(Number.isInteger(k) && k > 0)) throw new InputError("k: expected a whole number above zero");
  const read = [];
  for (const run of runFiles) read.push(await readRun(run));
  const files = read.flatMap((run) => run.files);
  await addBfclTrials(files);
  const hasManyDomains =
    distinct(
      files.map(({ source }) => source),
      "domain",
    ).length > 1;
  const [baseline, ...others] = read.map(({ name, files }) => scoreRun(name, files, { k, hasManyDomains }));
  if (!baseline) throw new InputError("expected at least one file of results");
  const runs = [baseline, ...others].map((run) => run.score);
  const comparisons = others.map((run) => compare(baseline, run));
  return { runs, comparisons: comparisons.filter((each) => each !== undefined), notes: notesOn(runs, comparisons) };
}
