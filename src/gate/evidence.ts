import type { Bundle } from "../bundle/bundle.js";
import type { AgentMessage, Message, ToolCall } from "../conversation/message.js";
import { dateOf, type Moment } from "../conversation/time.js";
import { type ToolSchemas, undeclaredArguments } from "../conversation/tools.js";
import { InputError, messageOf } from "../errors.js";
import type { Judge } from "../judge/judge.js";
import type { DeriveInput } from "../sandbox/derive.js";
import type { Sandbox } from "../sandbox/sandbox.js";
import { withDeadline } from "./abortable.js";
import { checkArguments } from "./arguments.js";
import type { Evidence, Preset } from "./decide.js";
import { askQuestions, fillPlaceholders } from "./questions.js";
import { renderPrefix, renderProposal, type StatePrefix } from "./state.js";

/** A proposal and its setting, in the neutral message model. */
export interface Step {
  history: readonly Message[];
  proposal: AgentMessage;
  tools: ToolSchemas | undefined;
  now: Moment;
  signal?: AbortSignal | undefined;
}

export interface Checkers {
  bundle: Bundle;
  sandbox: Sandbox;
  judge: Judge | undefined;
  preset?: Preset | undefined;
  skipJudgeWhenFlagged?: boolean | undefined;
  judgeTimeoutMs?: number | undefined;
}

/** A tool that the bundle does not list may do anything, so it counts as a write. */
function isWrite({ name }: ToolCall, { bundle, preset }: Checkers): boolean {
  return (bundle.roles.get(name) ?? (preset === "paper" ? "read" : "write")) === "write";
}

function deriveInput({ history, proposal, now }: Step, call: ToolCall, index: number): DeriveInput {
  const results = history
    .filter((message) => message.role === "tool")
    .map(({ call, text, isError }) => ({ name: call?.name ?? "", arguments: call?.arguments ?? "{}", text, isError }));
  const pending = proposal.calls
    .map(({ name, arguments: args }, place) => ({ name, arguments: args, isEarlier: place < index }))
    .toSpliced(index, 1);
  const { ms, offsetMinutes } = now;
  return { arguments: call.arguments, results, pending, now: { ms, offsetMinutes, date: dateOf(now) } };
}

/** Never rejects: whatever is wrong, the check will meet it too, and report it. */
export async function readAhead(judge: Judge, prefix: Promise<StatePrefix>, signal?: AbortSignal): Promise<void> {
  await prefix.then(({ text, boundaries }) => judge.prefetch?.(text, { boundaries, signal })).catch(() => {});
}

/** Runs the argument check, the derive code and the judge on each write of the proposal. */
export async function gatherEvidence(
  step: Step,
  checkers: Checkers,
): Promise<{ evidence: Evidence[]; deriveMs: number; judgeMs: number }> {
  const { history, proposal, tools, now, signal } = step;
  const { bundle, sandbox, judge, preset } = checkers;
  const { policy, sortHints } = bundle;
  const spent = { deriveMs: 0, judgeMs: 0 };
  const timed = <T>(stage: keyof typeof spent, work: Promise<T>): Promise<T> => {
    const start = performance.now();
    return work.finally(() => {
      spent[stage] += performance.now() - start;
    });
  };
  let rendering: Promise<StatePrefix> | undefined;

  async function examine(call: ToolCall, index: number): Promise<Evidence> {
    const evidence: Evidence = { index, call, argumentProblem: checkArguments(call, tools) };
    const tool = bundle.writes.get(call.name);
    if (!tool || evidence.argumentProblem) return evidence;
    const [missing] = undeclaredArguments(tool.arguments, tools?.get(call.name) ?? {});
    if (missing) throw new InputError(`tools: ${call.name} has no argument "${missing}", which the bundle relies on`);

    const deriving =
      tool.code.length > 0 && timed("deriveMs", sandbox.derive(tool.code, deriveInput(step, call, index), signal));
    if (judge && policy && tool.questions.length > 0 && !rendering) {
      // The judge starts on the conversation while the code runs.
      rendering = renderPrefix(history, { policy, sortHints, now });
      if (!checkers.skipJudgeWhenFlagged) void readAhead(judge, rendering, signal);
    }
    try {
      if (deriving) evidence.derived = await deriving;
    } catch (error) {
      evidence.deriveFailure = messageOf(error);
      // Questions lean on the facts, so answers without them would mislead.
      if (preset !== "paper") return evidence;
    }
    if (!judge || !rendering || tool.questions.length === 0) return evidence;
    if (checkers.skipJudgeWhenFlagged && evidence.derived?.violations.length) return evidence;

    signal?.throwIfAborted();
    const prefix = await rendering;
    const state = prefix.text + renderProposal(proposal, call, evidence.derived?.facts ?? [], now);
    const questions = fillPlaceholders(tool.questions, call, now);
    try {
      const { boundaries } = prefix;
      const ask = (signal?: AbortSignal) => askQuestions(judge, state, questions, { signal, boundaries });
      evidence.answers = await timed("judgeMs", withDeadline(checkers.judgeTimeoutMs, signal, ask));
    } catch (error) {
      evidence.judgeFailure = messageOf(error);
    }
    return evidence;
  }

  const evidence: Evidence[] = [];
  // One at a time, so that a judge with a cache reads the conversation once.
  for (const [index, call] of proposal.calls.entries()) {
    if (isWrite(call, checkers)) evidence.push(await examine(call, index));
  }
  return { evidence, ...spent };
}
