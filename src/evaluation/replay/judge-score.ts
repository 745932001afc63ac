import type { Rule } from "../../bundle/rule.js";
import { isBuiltIn } from "../../gate/checks/built-in-questions.js";
import { supportOf } from "../../gate/questions.js";
import type { QuestionResult } from "../../gate/verdict.js";

export type Answered = Pick<QuestionResult, "id" | "badIf" | "probability">;

/** The least threshold at which the judge flags a write: at which its rule turns false, or a built-in question fails. */
export function judgeScore(questions: readonly Answered[], rule: Rule | undefined): number {
  const support = new Map(questions.map((question) => [question.id, supportOf(question)]));
  const scoreOf = (part: Rule): number => {
    if (typeof part === "string") return support.get(part) ?? 1;
    const scores = part.operands.map(scoreOf);
    return part.operator === "and" ? Math.min(1, ...scores) : Math.max(...scores);
  };
  return scoreOf({ operator: "and", operands: [...(rule ? [rule] : []), ...[...support.keys()].filter(isBuiltIn)] });
}
