import type { StateSize } from "../../gate/state/fit.js";
import type { Finding } from "../../gate/verdict.js";
import type { DecisionPlace, ReplayedDecision } from "./result.js";

/** All that the figures need of a decision. It holds no text of the conversation, so any number of them fit in memory. */
export interface Row extends Omit<ReplayedDecision, "call" | "verdict" | "feedback"> {
  findings: Pick<Finding, "source" | "id">[];
  /** The ids of the questions or checklist steps that the judge answered. */
  answered: string[];
  hasFailedQuestion: boolean;
  state: StateSize | undefined;
}

/** Field by field: objects that are made by spreading get a hidden class each, and reading them is many times slower. */
export function rowOf(decision: ReplayedDecision): Row {
  const { episode, place, task, message, index, tool, kind, label, timings } = decision;
  const { isFlagged, isFlaggedByCode, isFlaggedByJudge, isUnanswered, judgeScore } = decision;
  const { findings, questions, state } = decision.verdict;
  return {
    episode,
    place,
    task,
    message,
    index,
    tool,
    kind,
    label,
    timings,
    isFlagged,
    isFlaggedByCode,
    isFlaggedByJudge,
    isUnanswered,
    judgeScore,
    findings: findings.map(({ source, id }) => ({ source, id })),
    answered: questions.map(({ id }) => id),
    hasFailedQuestion: questions.some(({ failed }) => failed),
    state,
  };
}

export function placeOf({ episode, place, task, message, index, tool, kind, label }: DecisionPlace): DecisionPlace {
  return { episode, place, task, message, index, tool, kind, label };
}

/** A hand-off call is counted even by a gate that has no way to check it. */
export const isUnchecked = ({ kind, isFlaggedByJudge }: Pick<Row, "kind" | "isFlaggedByJudge">): boolean =>
  kind === "handoffs" && isFlaggedByJudge === undefined;

export const proposalOf = ({ episode, message }: DecisionPlace): string => `${episode} ${message}`;

export const checkOf = ({ source, id }: Pick<Finding, "source" | "id">): string => `${source}:${id}`;
