import { counted } from "../../text.js";
import type { Comparison } from "./compare.js";
import type { RunScore } from "./run.js";
import type { Source } from "./trials.js";

export function distinct(sources: readonly Source[], field: keyof Source): string[] {
  return [...new Set(sources.flatMap((source) => source[field] ?? []))];
}

function runNotes({
  name,
  sources,
  k,
  neverRan,
  unrewarded,
  tasksLeftOut,
  tasksShort,
  unreadable,
}: RunScore): string[] {
  const agents = distinct(sources, "agent");
  return [
    unreadable.length > 0 && `left out ${counted(unreadable.length, "record")} that could not be read.`,
    neverRan > 0 && `left out ${counted(neverRan, "trial")} that stopped on an infrastructure error.`,
    unrewarded > 0 && `counted ${counted(unrewarded, "trial")} without a reward as failed.`,
    tasksLeftOut > 0 && `left out ${counted(tasksLeftOut, "task")} with too few trials.`,
    tasksShort > 0 && `fewer trials for ${counted(tasksShort, "task")} than for the others; k goes up to ${k}.`,
    agents.length > 1 && `pooled the trials of different agents: ${agents.join(", ")}.`,
  ].flatMap((note) => (note ? `${name}: ${note}` : []));
}

function pairingNote(baseline: string, name: string, comparison: Comparison | undefined): string[] {
  if (!comparison) return [`${name} shares no task with ${baseline}, so there is no difference to give.`];
  const { tasks, onlyInBaseline, onlyInRun } = comparison;
  if (onlyInBaseline + onlyInRun === 0) return [];
  const rest = `${onlyInBaseline} only in ${baseline}, ${onlyInRun} only in ${name}`;
  return [`The difference is over the ${counted(tasks, "task")} that both runs have (${rest}).`];
}

/** What a reader has to know before trusting the figures. */
export function notesOn(runs: readonly RunScore[], comparisons: readonly (Comparison | undefined)[]): string[] {
  const [baseline, ...others] = runs;
  const sources = runs.flatMap((run) => run.sources);
  const [versions, users] = [distinct(sources, "version"), distinct(sources, "user")];
  return [
    ...runs.flatMap(runNotes),
    ...others.flatMap(({ name }, index) => pairingNote(baseline?.name ?? "", name, comparisons[index])),
    ...(versions.length > 1 ? ["The files come from different versions, whose tasks may differ under one id."] : []),
    ...(users.length > 1 ? [`The files have different user simulators: ${users.join(", ")}.`] : []),
  ];
}
