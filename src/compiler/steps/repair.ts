import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { describeTrial, repairPrompt } from "../prompts/repair.js";
import { oneLine } from "../prompts/samples.js";
import { text } from "./fields.js";
import { ask, type Job } from "./job.js";
import { codeOf, problemsOfTool, type ToolAnswer, toolAnswer } from "./tool.js";
import { doubtful, isFlagged, runTrials, type TimeOf, type Trial } from "./trials.js";

const { code, violations, tests } = toolAnswer.shape;
const verdict = z.enum(["policy_says_so", "code_is_wrong", "not_checkable"]);
const schema = z.object({
  verdicts: z.array(z.object({ call: z.int().positive(), reason: text, verdict })),
  violations: violations.nullable(),
  code: code.nullable(),
  tests: tests.nullable(),
});
type Repair = z.output<typeof schema>;

export interface RepairSummary {
  /** Recorded calls that the code ran on, and those left out because their time is unknown or they are malformed. */
  calls: number;
  leftOut: number;
  flaggedBefore: number;
  flaggedAfter: number;
  /** Of the calls that the LLM reviewed: flags that it upheld, and faults that it found. */
  upheld: number;
  faults: number;
}

/** The new code must do what the verdicts say, so that a true rule cannot be lost on the way. */
function brokenVerdicts({ verdicts }: Repair, shown: readonly Trial[], trials: readonly Trial[]): string[] {
  return shown.flatMap((before, index) => {
    const verdict = verdicts.find(({ call }) => call === index + 1)?.verdict;
    const after = trials.find(({ logged }) => logged === before.logged);
    if (!verdict) return `Call ${index + 1} has no verdict.`;
    if (after && verdict !== "code_is_wrong" && isFlagged(before) && !isFlagged(after))
      return `Call ${index + 1} is no longer flagged, though you found no fault with its flag.`;
    if (verdict === "code_is_wrong" && isDeepStrictEqual(after, before))
      return `You found the code wrong on call ${index + 1}, and it still reports the same.`;
    return [];
  });
}

function crashes(trials: readonly Trial[]): string[] {
  const byReason = new Map(trials.flatMap(({ crash, logged }) => (crash ? [[crash, logged.call.arguments]] : [])));
  return [...byReason].map(([crash, args]) => `On the recorded call ${oneLine(args, 1000)}, the code failed: ${crash}`);
}

/** One round, without labels. */
export async function repair(
  job: Job,
  name: string,
  draft: ToolAnswer,
  shared: string | undefined,
  timeOf: TimeOf,
): Promise<{ answer: ToolAnswer; summary: RepairSummary }> {
  const calls = job.logs.get(name) ?? [];
  const tryOut = (answer: ToolAnswer): Promise<Trial[]> =>
    runTrials(job, { ...answer, code: codeOf(name, answer, shared) }, calls, timeOf);
  const before = await tryOut(draft);
  const shown = doubtful(before);
  let latest = { answer: draft, trials: before };
  const problemsOf = async (given: Repair): Promise<string[]> => {
    const { code, violations, tests } = given;
    const answer = {
      ...draft,
      code: code ?? draft.code,
      violations: violations ?? draft.violations,
      tests: tests ?? draft.tests,
    };
    const problems = await problemsOfTool(job, name, answer, shared);
    if (problems.length > 0) return problems;
    latest = { answer, trials: code || violations ? await tryOut(answer) : before };
    return [...crashes(latest.trials), ...brokenVerdicts(given, shown, latest.trials)];
  };
  const recorded = shown.map(describeTrial).join("\n\n");
  const inquiry = { name: `repair-${name}`, prompt: repairPrompt(name, draft, shared, recorded), schema, problemsOf };
  const verdicts = shown.length > 0 ? (await ask(job, inquiry, recorded)).verdicts : [];
  const count = (wanted: z.output<typeof verdict>): number => verdicts.filter((each) => each.verdict === wanted).length;
  return {
    answer: latest.answer,
    summary: {
      calls: latest.trials.length,
      leftOut: calls.length - latest.trials.length,
      flaggedBefore: before.filter(isFlagged).length,
      flaggedAfter: latest.trials.filter(isFlagged).length,
      upheld: count("policy_says_so"),
      faults: count("code_is_wrong"),
    },
  };
}
