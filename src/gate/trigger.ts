import type { AgentMessage, Message, ToolCall, ToolResult } from "../conversation/message.js";
import { isBlind, isEnabled } from "./options.js";
import { listedName, roleOf } from "./roles.js";
import type { Checkers, Step } from "./step.js";

/** Each has its own budget of revisions. `turn` is the end-of-turn check. */
export type Check = "write" | "handoff" | "turn";

/** Something in a proposal that needs a check: one of its calls or, without `call`, its text. */
export interface Subject {
  check: Check;
  index?: number;
  call?: ToolCall;
}

const DEMAND = /\b(?:needs? to|must)\b/i;

/** Picks the checks for a proposal. It is on the path of every message, so it reads as little as it can. */
export function subjectsOf(proposal: AgentMessage, step: Step, checkers: Checkers): Subject[] {
  const { bundle, judge, preset, control } = checkers;
  const asksJudge = judge !== undefined && !isBlind(control);
  const checklist = asksJudge && isEnabled("handoff", checkers) ? bundle?.checklist : undefined;

  const isHandoff = ({ name }: ToolCall): boolean => roleOf(listedName(name, bundle), step, checkers) === "handoff";

  if (proposal.calls.length > 0) {
    const calls = proposal.calls.map((call, index) => ({ index, call }));
    const writes = calls.filter(({ call }) => roleOf(call.name, step, checkers) === "write");
    const checksHandoffs = checklist && !(preset === "paper" && writes.length > 0);
    const handoffs = checksHandoffs ? calls.filter(({ call }) => isHandoff(call)) : [];
    return [
      ...writes.map((write) => ({ check: "write" as const, ...write })),
      ...handoffs.map((handoff) => ({ check: "handoff" as const, ...handoff })),
    ];
  }

  const text = plain(proposal.text);
  if (checklist?.giveUpPhrases.some((phrase) => text.includes(plain(phrase)))) {
    // After a transfer, the line that tells the user so is no second hand-off.
    const isTransfer = ({ call, isError }: ToolResult): boolean => !isError && !!call && isHandoff(call);
    return resultsOf(step.turn()).some(isTransfer) ? [] : [{ check: "handoff" }];
  }
  const checksTurn = asksJudge && !bundle && isEnabled("end-of-turn", checkers);
  return checksTurn && hasUnansweredDemand(resultsOf(step.turn())) ? [{ check: "turn" }] : [];
}

const plain = (text: string): string => text.toLowerCase().replaceAll("’", "'").replace(/\s+/g, " ");
const resultsOf = (messages: readonly Message[]): ToolResult[] => messages.filter((message) => message.role === "tool");

/** An error that says what has to be done first is answered once its tool has succeeded. */
function hasUnansweredDemand(results: readonly ToolResult[]): boolean {
  const waiting = new Set<string | undefined>();
  for (const { call, isError, text } of results) {
    if (!isError) waiting.delete(call?.name);
    else if (DEMAND.test(text)) waiting.add(call?.name);
  }
  return waiting.size > 0;
}
