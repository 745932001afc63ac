import { KevgateError } from "../../errors.js";
import { sum } from "../../sum.js";
import type { Json } from "../json.js";
import type { Answer } from "../judge.js";
import { pythonDumps, round4 } from "./python.js";
import type { RenderedQuestion } from "./request.js";

export function softmax(logits: readonly number[]): number[] {
  if (!logits.every(Number.isFinite)) throw new KevgateError("the model's output is not a finite number");
  const highest = Math.max(...logits);
  const weights = logits.map((logit) => Math.exp(logit - highest));
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

/** `p` is in option order. */
export function answerOf({ type, options }: RenderedQuestion, p: readonly number[]): Answer {
  if (type === "noul") return { type, noul: round4(p[1] as number) };
  const count = p.length;
  const highest = Math.max(...p);
  const mode = p.indexOf(highest);
  const probabilities = Object.fromEntries(options.map(({ name }, i) => [name, round4(p[i] as number)]));
  if (type === "choice") {
    const confidence = count === 1 ? 1 : (highest - 1 / count) / (1 - 1 / count);
    return { type, choice: options[mode]?.name as string, confidence: round4(confidence), probabilities };
  }
  const spread = sum(p.map((share, level) => share * Math.abs(level - mode)));
  const uniformSpread = sum(p.map((_, level) => Math.abs(level - (count - 1) / 2))) / count;
  return {
    type,
    score: round4(sum(p.map((share, level) => share * level))),
    legend: Object.fromEntries(options.map(({ name, text }) => [name, text])),
    probabilities,
    confidence: round4(count === 1 ? 1 : Math.max(0, 1 - spread / uniformSpread)),
  };
}

/** The text whose tokens Kev's server reports as `output_tokens`. */
export function answersText(answers: Record<string, Answer>): string {
  return pythonDumps(answers as Json);
}
