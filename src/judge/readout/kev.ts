import { InputError } from "../../errors.js";
import { normalize } from "../../normalize.js";
import { textsOf } from "../format/request.js";
import type { NativeModel } from "../llama/addon.js";
import type { ModelKind } from "../llama/model-kind.js";
import { concat } from "../tokens.js";
import { lineTokenizer } from "./line-tokenizer.js";
import type { Readout } from "./readout.js";

type KevModel = Extract<ModelKind, { readout: "kev" }>;

/** Kev splits words as Qwen2 does, although its files are marked `qwen35`. */
export const KEV_WORD_SPLIT = "qwen2";

const DELIMITERS = ["<|fim_prefix|>", "<|fim_middle|>", "<|box_start|>", "<|box_end|>", "<|fim_suffix|>"];
const HEAD_WIDTH = 256;

/** Kev's pointer head: the question's last token points at the end of one of its options. */
export async function kevReadout(model: NativeModel, { temperatures, specialTokens }: KevModel): Promise<Readout> {
  const delimiters = await model.tokenize(DELIMITERS, true);
  const missing = DELIMITERS.find((_, i) => delimiters[i]?.length !== 1);
  if (missing) throw new InputError(`its vocabulary lacks Kev's delimiter ${missing}`);
  const [stateStart, questionStart, optionStart, optionEnd, decide] = delimiters as Five<Int32Array>;
  const tokenizeWhole = async (texts: string[]): Promise<Int32Array[]> => {
    const pieces = texts.map((text) => cutBefore(specialTokens, text));
    const encoded = (await model.tokenize(pieces.flat(), true)).values();
    return pieces.map((ofText) => concat(ofText.map(() => encoded.next().value as Int32Array)));
  };
  const { tokenize, clearCache } = lineTokenizer((lines) => tokenizeWhole(lines.map(asPlainText)));

  return {
    logitTokens: new Int32Array(),
    afterState: questionStart,
    clearCache,

    encodeState: async (state) => concat([stateStart, ...(await tokenize([state]))]),

    async encodeQuestions(questions) {
      const encoded = (await tokenize(textsOf(questions))).values();
      const next = (): Int32Array => encoded.next().value as Int32Array;
      return questions.map(({ options }) => {
        const tokens = concat([next(), ...options.flatMap(() => [optionStart, next(), optionEnd]), decide]);
        const optionEnds = [...tokens.keys()].filter((i) => tokens[i] === optionEnd[0]);
        return { tokens, outputs: [...optionEnds, tokens.length - 1] };
      });
    },

    countTokens: async (text) => concat(await tokenizeWhole([text])).length,

    logits({ type }, rows) {
      const query = (rows.at(-1) as Float32Array).subarray(0, HEAD_WIDTH);
      const scale = Math.sqrt(HEAD_WIDTH) * temperatures[type];
      return rows.slice(0, -1).map((row) => dot(query, row.subarray(HEAD_WIDTH)) / scale);
    },
  };
}

type Five<T> = [T, T, T, T, T];

/** No text may spell a delimiter. llama.cpp's tokenizer skips the normalisation that Kev's applies. */
function asPlainText(text: string): string {
  return normalize(text.replace(/<\|(\w+)\|>/g, "<¦$1¦>"));
}

/** llama.cpp cuts a text at its special tokens too, in time that grows with the square of their number. */
function cutBefore(specialTokens: ReadonlySet<string>, text: string): string[] {
  const cuts = [...text.matchAll(/<[^<>]+>/g)].flatMap(({ 0: tag, index }) => (specialTokens.has(tag) ? index : []));
  return [0, ...cuts].map((start, i) => text.slice(start, cuts[i]));
}

function dot(a: Float32Array, b: Float32Array): number {
  return a.reduce((total, value, i) => total + value * (b[i] as number), 0);
}
