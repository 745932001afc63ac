import { type BundleQuestion, PLACEHOLDER } from "../bundle/bundle.js";
import type { ToolCall } from "../conversation/message.js";
import type { Moment } from "../conversation/time.js";
import { KevgateError } from "../errors.js";
import type { Json } from "../judge/json.js";
import type { AskOptions, Judge } from "../judge/judge.js";
import { exactJsonOf, flatten } from "./flatten.js";
import { quote, shorten } from "./quote.js";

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

/** Asks all questions in one request. An answer that is missing or no probability is a failure, never a pass. */
export async function askQuestions(
  judge: Judge,
  state: string,
  questions: readonly BundleQuestion[],
  options: AskOptions,
): Promise<AnsweredQuestion[]> {
  const request = Object.fromEntries(
    questions.map(({ id, text }) => [id, { type: "noul" as const, instructions: text }]),
  );
  const { answers } = await judge.ask({ state, questions: request }, { ...options, answersOnly: true });
  return questions.map((question) => {
    const answer = answers?.[question.id];
    const probability = answer && "noul" in answer ? answer.noul : undefined;
    if (typeof probability === "number" && probability >= 0 && probability <= 1) return { ...question, probability };
    throw new KevgateError(`it gave no probability for the question ${question.id}`);
  });
}
