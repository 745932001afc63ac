// Runs a tool's code on recorded calls, and picks those worth a second look.

import { isDeepStrictEqual } from "node:util";
import type { WriteTool } from "../../bundle/bundle.js";
import type { AgentMessage } from "../../conversation/message.js";
import { type Moment, readNow } from "../../conversation/time.js";
import { messageOf } from "../../errors.js";
import { checkArguments } from "../../gate/checks/arguments.js";
import { deriveInput, runDerive } from "../../gate/checks/derive.js";
import type { DeriveOutput } from "../../sandbox/output.js";
import { sha256Of } from "../../sha256.js";
import type { LoggedCall } from "../logs.js";
import { errorKind } from "../prompts/samples.js";
import type { Job } from "./job.js";

const MAX_SHOWN = 16;
const MAX_SHOWN_OF_A_KIND = 3;
const [LONG_AGO, FAR_AHEAD] = [readNow("1980-01-01"), readNow("2180-07-15T12:30")] as const;

interface Outcome {
  output?: DeriveOutput;
  crash?: string;
}

export interface Trial extends Outcome {
  logged: LoggedCall;
  /** Undefined where it is unknown, and makes no difference. */
  now: Moment | undefined;
}

export type TimeOf = (logged: LoggedCall) => Moment | undefined;

/** A call of unknown time counts only if its violations do not depend on the time: a guess would give false flags. */
export async function runTrials(
  { sandbox, signal }: Job,
  tool: Pick<WriteTool, "code" | "violations">,
  calls: readonly LoggedCall[],
  timeOf: TimeOf,
): Promise<Trial[]> {
  // Logs often hold several runs of one task, in which the code sees the very same input.
  const known = new Map<string, Outcome>();
  const outcomeOf = async ({ messages, place, index }: LoggedCall, time: Moment): Promise<Outcome> => {
    const input = deriveInput((messages[place] as AgentMessage).calls, index, messages.slice(0, place), time);
    const key = sha256Of(JSON.stringify(input));
    const outcome =
      known.get(key) ??
      (await runDerive(sandbox, tool, input).then(
        (output) => ({ output }),
        (error) => ({ crash: messageOf(error) }),
      ));
    known.set(key, outcome);
    return outcome;
  };
  const mayReadTime = tool.code.some(({ code }) => /\b(?:now|Date)\b/.test(code));
  const trials: Trial[] = [];
  for (const logged of calls.filter(({ call }) => !checkArguments(call, undefined))) {
    signal?.throwIfAborted();
    const now = timeOf(logged);
    const outcome = await outcomeOf(logged, now ?? LONG_AGO);
    const isTimeless = async (): Promise<boolean> =>
      isDeepStrictEqual(outcome.output?.violations, (await outcomeOf(logged, FAR_AHEAD)).output?.violations);
    if (now || !mayReadTime || outcome.crash || (await isTimeless())) trials.push({ logged, now, ...outcome });
  }
  return trials;
}

export const isFlagged = ({ output }: Trial): boolean => Boolean(output?.violations.length);

/** Why a call is doubtful. A flag on a call that the tool itself refused is not. */
function doubtsAbout(trial: Trial): string[] {
  const { logged, output, crash } = trial;
  if (crash !== undefined) return [`crash ${errorKind(crash)}`];
  if (logged.result?.isError) return isFlagged(trial) ? [] : [`missed ${errorKind(logged.result.text)}`];
  return output?.violations.map(({ id }) => `flag ${id}`) ?? [];
}

/** One call for each doubt, crashes first, then a second for each, and so on, each with other arguments. */
export function doubtful(trials: readonly Trial[]): Trial[] {
  const byDoubt = new Map<string, Map<string, Trial>>();
  for (const trial of trials) {
    for (const doubt of doubtsAbout(trial))
      byDoubt.getOrInsert(doubt, new Map()).set(trial.logged.call.arguments, trial);
  }
  const queues = [...byDoubt.keys()].sort().map((doubt) => {
    const all = [...(byDoubt.get(doubt)?.values() ?? [])];
    // Logs keep a task's trials together, so the picks are spread over them.
    const stride = doubt.startsWith("flag") ? Math.ceil(all.length / MAX_SHOWN_OF_A_KIND) : all.length;
    return all.filter((_, index) => index % stride === 0);
  });
  const inTurns = Array.from({ length: MAX_SHOWN }, (_, turn) => queues.flatMap((queue) => queue[turn] ?? []));
  return [...new Set(inTurns.flat())].slice(0, MAX_SHOWN);
}
