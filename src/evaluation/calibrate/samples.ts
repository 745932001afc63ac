// The recorded decisions that say something about a judge.
import { InputError } from "../../errors.js";
import type { Answered } from "../replay/judge-score.js";
import type { Label, ReplayedEpisode } from "../replay/result.js";

export interface Sample {
  task: string;
  label: Label;
  /** The ids of the questions that decided its flag, or of the steps that were open. */
  blamed: string[];
}

export interface WriteSample extends Sample {
  tool: string;
  answers: Answered[];
}

const MIN_CALLS = 20;
/** One task's calls are much alike, however many they are. */
const MIN_TASKS = 5;

export const tasksIn = (samples: readonly Sample[]): Set<string> => new Set(samples.map(({ task }) => task));

/** Says why the samples are too few to conclude from, if they are. */
export function shortfallOf(samples: readonly Sample[], what: string, least = MIN_CALLS): string | undefined {
  const [needed, tasks] = [Math.max(least, MIN_CALLS), tasksIn(samples).size];
  if (samples.length >= needed && tasks >= MIN_TASKS) return undefined;
  return `it takes ${needed} ${what}, from ${MIN_TASKS} tasks, and there are ${samples.length} from ${tasks}`;
}

export class Samples {
  /** Those that code passes and the judge answered on. Where code flags, the judge decides nothing. */
  readonly writes: WriteSample[] = [];
  /** The first hand-off of each episode that ended well. */
  readonly handoffs: Sample[] = [];

  add({ place, solved, decisions }: ReplayedEpisode): void {
    const seen = new Set<string>();
    let isFirstHandoff = true;
    for (const { kind, task, label, tool = "", call, message, verdict, isFlaggedByCode } of decisions) {
      if (message === undefined)
        throw new InputError(`${place}: a decision log has no conversation for the judge to read: give episodes`);
      const blamed = verdict.findings.filter(({ source }) => source === "judge").map(({ id }) => id);
      if (kind === "writes") {
        // An agent caught in a loop must not outvote the other episodes.
        const key = JSON.stringify([tool, call?.arguments]);
        if (isFlaggedByCode || verdict.questions.length === 0 || seen.has(key)) continue;
        seen.add(key);
        const answers = verdict.questions.map(({ id, badIf, probability }) => ({ id, badIf, probability }));
        this.writes.push({ task, label, tool, blamed, answers });
      } else if (kind !== "turns" && isFirstHandoff) {
        isFirstHandoff = false;
        const isGood = label === "right" || (solved && label !== "wrong");
        if (isGood && verdict.questions.some(({ id }) => id === "resolved"))
          this.handoffs.push({ task, label, blamed });
      }
    }
  }
}
