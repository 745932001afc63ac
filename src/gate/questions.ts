import { type BundleQuestion, PLACEHOLDER } from "../bundle/bundle.js";
import type { ToolCall } from "../conversation/message.js";
import type { Moment } from "../conversation/time.js";
import { KevgateError } from "../errors.js";
import type { Json } from "../judge/json.js";
import type { Answer, Question } from "../judge/judge.js";
import { shorten } from "../text.js";
import { quote } from "./quote.js";
import { exactJsonOf, flatten } from "./state/flatten.js";

/** A question fails when the judge leaves its good answer no more than the threshold. */
export const DEFAULT_THRESHOLD = 0.05;
const MAX_VALUE_LENGTH = 120;

export interface AnsweredQuestion extends BundleQuestion {
  /** The probability of yes. */
  probability: number;
}

function renderValue(value: Json | undefined, now: Moment): string {
  if (value === undefined) return "(not given)";
  if (typeof value === "string") return quote(shorten(value, MAX_VALUE_LENGTH));
  const text = flatten(value, now);
  // A cut could leave a quote open, so what was cut is quoted as a whole.
  return text.length > MAX_VALUE_LENGTH ? quote(shorten(text, MAX_VALUE_LENGTH)) : text;
}

export function fillPlaceholders(questions: readonly BundleQuestion[], call: ToolCall, now: Moment): BundleQuestion[] {
  const args = exactJsonOf(call.arguments);
  const valueFor = (_: string, name: string): string =>
    renderValue(args instanceof Map ? args.get(name) : undefined, now);
  return questions.map((question) => ({ ...question, text: question.text.replace(PLACEHOLDER, valueFor) }));
}

export function noulQuestions(questions: readonly { id: string; text: string }[]): Record<string, Question> {
  return Object.fromEntries(questions.map(({ id, text }) => [id, { type: "noul", instructions: text }]));
}

type Answers = Record<string, Answer> | undefined;

/** An answer that is missing or no probability is a failure, never a pass. */
function asProbability(value: unknown, id: string): number {
  if (typeof value === "number" && value >= 0 && value <= 1) return value;
  throw new KevgateError(`it gave no probability for the question ${id}`);
}

export function probabilityOfYes(answers: Answers, id: string): number {
  return asProbability(Object(answers?.[id]).noul, id);
}

export function probabilitiesOf(answers: Answers, id: string, options: readonly string[]): Record<string, number> {
  return Object.fromEntries(
    options.map((option) => [option, asProbability(Object(answers?.[id]).probabilities?.[option], id)]),
  );
}

/** The probability of a question's good answer, and so the least threshold at which it fails. */
export function supportOf({ badIf, probability }: Pick<AnsweredQuestion, "badIf" | "probability">): number {
  return badIf === "no" ? probability : Number((1 - probability).toFixed(15)); // 1 - 0.95 is just over 0.05
}
