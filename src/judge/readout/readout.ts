import type { RenderedQuestion } from "../format/request.js";
import type { Branch } from "../prefill/prompt.js";

/** How one kind of model is asked: texts to tokens, and output rows to a logit for each option. */
export interface Readout {
  /** The tokens whose logits make an output row. With none, a row is the model's projection head. */
  readonly logitTokens: Int32Array;
  /** What follows the state in every question. It is read once, with the state. */
  readonly afterState: Int32Array;
  encodeState(state: string): Promise<Int32Array>;
  encodeQuestions(questions: readonly RenderedQuestion[]): Promise<Branch[]>;
  clearCache?(): void;
  countTokens(text: string): Promise<number>;
  logits(question: RenderedQuestion, rows: readonly Float32Array[]): number[];
}
