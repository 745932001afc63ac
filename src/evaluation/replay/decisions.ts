// Turns the decision on one proposal into one replayed decision for each of its calls.
import type { Bundle } from "../../bundle/bundle.js";
import type { ToolCall } from "../../conversation/message.js";
import { LIKELY } from "../../gate/checks/handoff.js";
import { type Control, isBlind } from "../../gate/options.js";
import { listedName } from "../../gate/roles.js";
import type { CallVerdict, Decision, Finding } from "../../gate/verdict.js";
import { judgeScore } from "./judge-score.js";
import type { Kind, Label, ReplayedDecision, Timings } from "./result.js";

export type Decided = Omit<ReplayedDecision, "episode" | "place" | "task">;

export interface RecordedCall {
  index: number;
  call: ToolCall;
  check: "write" | "handoff";
  label: Label;
}

export interface Proposal {
  message?: number;
  /** Its writes and hand-offs. */
  calls: readonly RecordedCall[];
  decision: Decision;
  timings: Timings | undefined;
}

export interface Checking {
  bundle: Bundle | undefined;
  control: Control | undefined;
  hasJudge: boolean;
}

const isJudges = ({ source, id }: Finding): boolean =>
  source === "judge" || (source === "error" && id === "judge_failed");

/** What each part of the gate would do alone. Both get the same evidence as in the whole, so one check tells all three. */
function partsOf(verdict: CallVerdict, { bundle, control, hasJudge }: Checking): Partial<Decided> {
  const { check, tool = "", findings, questions } = verdict;
  const isFlaggedByJudge = findings.some(isJudges);
  const isFlaggedByCode = !findings.every(isJudges);
  const wasStopped = isFlaggedByCode && !isFlaggedByJudge && questions.length === 0;
  const rule = bundle?.writes.get(listedName(tool, bundle))?.rule;
  return {
    ...(control !== "judge-only" && !isBlind(control) && { isFlaggedByCode }),
    ...(hasJudge && !wasStopped && { isFlaggedByJudge }),
    ...(check === "write" && questions.length > 0 && { judgeScore: judgeScore(questions, rule) }),
  };
}

const givesUp = ({ questions }: CallVerdict): boolean =>
  questions.some(({ id, probability }) => id === "gives_up" && probability >= LIKELY);

/** The gate lets a hand-off or a reply go when its judge fails, with no finding. A replay must not take that for a pass. */
function isUnanswered(verdict: CallVerdict): boolean {
  const { check, state, questions } = verdict;
  if (check === "turn") return state === undefined;
  const isWhole = questions.some(({ id }) => id === "resolved") || (questions.length > 0 && !givesUp(verdict));
  return check === "handoff" && !isWhole;
}

/** A reply with a give-up phrase is no hand-off once the judge finds that it does not give up. */
function kindOfReply(verdict: CallVerdict): Kind | undefined {
  if (verdict.check === "turn") return "turns";
  return givesUp(verdict) || isUnanswered(verdict) ? "giveUps" : undefined;
}

export function decisionsOn({ message, calls, decision, timings }: Proposal, checking: Checking): Decided[] {
  const { feedback } = decision;
  const checked = (verdict: CallVerdict) => ({
    message,
    verdict,
    feedback,
    isFlagged: verdict.findings.length > 0,
    ...partsOf(verdict, checking),
    ...(isUnanswered(verdict) && { isUnanswered: true }),
    timings,
  });
  const onCalls = calls.map(({ index, call, check, label }): Decided => {
    const kind = check === "write" ? "writes" : "handoffs";
    const about = { index, tool: listedName(call.name, checking.bundle), kind, label, call } as const;
    const verdict = decision.calls.find((each) => each.index === index);
    if (verdict) return { ...checked(verdict), ...about };
    const unchecked = { check, index, tool: call.name, toolCallId: call.id, findings: [], facts: [], questions: [] };
    const passed: CallVerdict = { ...unchecked, outcome: "pass" };
    const parts = check === "write" && partsOf(passed, checking);
    return { message, verdict: passed, feedback, isFlagged: false, ...parts, ...about };
  });
  const onReply = decision.calls.flatMap((verdict): Decided[] => {
    const kind = verdict.tool === undefined && kindOfReply(verdict);
    return kind ? [{ ...checked(verdict), kind, label: "unlabelled" }] : [];
  });
  return [...onCalls, ...onReply];
}
