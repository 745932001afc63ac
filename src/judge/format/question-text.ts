import { InputError } from "../../errors.js";
import type { RenderedQuestion } from "./request.js";

export const YES_NO = ["No", "Yes"];
export const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
export const LETTER_LABELS = [...LETTERS, ...LETTERS.flatMap((first) => LETTERS.map((second) => first + second))];

/** A question as a chat model reads it. `labels` mark the options of a choice or a score. */
export function questionText({ id, type, instructions, options }: RenderedQuestion, labels: readonly string[]): string {
  if (type === "noul") {
    const meanings = options.map(({ text }) => text).filter((text) => text.includes(":"));
    return [`Question: ${instructions}`, ...meanings, "Answer Yes or No."].join("\n");
  }
  if (options.length > labels.length) {
    throw new InputError(`question ${id} has ${options.length} options, and this model can label ${labels.length}`);
  }
  const listed = options.map(({ text }, i) => `${labels[i]}. ${text}`);
  return [`Question: ${instructions}`, ...listed, "Answer with the letter of one option."].join("\n");
}
