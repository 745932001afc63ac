import { JinjaTemplateChatWrapper, SpecialToken } from "node-llama-cpp";
import { InputError, messageOf } from "../../errors.js";
import { LETTER_LABELS, questionText, YES_NO } from "../format/question-text.js";
import { MAX_OPTIONS } from "../format/request.js";
import type { NativeModel } from "../llama/addon.js";
import type { ModelKind } from "../llama/model-kind.js";
import { concat } from "../tokens.js";
import type { Readout } from "./readout.js";

type ChatModel = Extract<ModelKind, { readout: "chat" }>;

/** Asks an instruction-tuned model in one user turn, and reads the logits of the labels that could start its reply. */
export async function chatReadout(model: NativeModel, chat: ChatModel): Promise<Readout> {
  const tokenize = async (text: string): Promise<Int32Array> => concat(await model.tokenize(piecesOf(text), false));
  const { before, after } = await userTurn(model, chat);
  const yesNo = await labelTokens(model, YES_NO);
  if (yesNo.size < YES_NO.length) throw new InputError('its vocabulary has no single tokens for "Yes" and "No"');
  const letters = new Map([...(await labelTokens(model, LETTER_LABELS))].slice(0, MAX_OPTIONS));
  const labels = [...letters.keys()];

  return {
    logitTokens: Int32Array.from([...yesNo.values(), ...letters.values()]),
    afterState: await tokenize("\n\n"),

    encodeState: async (state) => concat([before, await tokenize(state)]),

    async encodeQuestions(questions) {
      const texts = await Promise.all(questions.map((question) => tokenize(questionText(question, labels))));
      return texts.map((text) => {
        const tokens = concat([text, after]);
        return { tokens, outputs: [tokens.length - 1] };
      });
    },

    countTokens: async (text) => (await tokenize(text)).length,

    logits({ type, options }, [row]) {
      const first = type === "noul" ? 0 : YES_NO.length;
      return [...(row as Float32Array).subarray(first, first + options.length)];
    },
  };
}

/**
 * llama.cpp splits some vocabularies' words with a recursive regex, whose stack one endless word overflows. What counts
 * as a word varies, so any text goes in short pieces, cut at the end of a word where there is one.
 */
function piecesOf(text: string): string[] {
  return text.match(/.{1,4000}$|.{0,3999}[\p{L}\p{N}](?= )|.{4000}/gsu) ?? [];
}

/** The labels that are one token each. */
async function labelTokens(model: NativeModel, labels: string[]): Promise<Map<string, number>> {
  const encoded = await model.tokenize(labels, false);
  return new Map(
    encoded.flatMap((tokens, i) => (tokens.length === 1 ? [[labels[i] as string, tokens[0] as number]] : [])),
  );
}

/** What the model's own template puts around a user's text, up to the first token of the reply, with thinking off. */
async function userTurn(model: NativeModel, chat: ChatModel): Promise<{ before: Int32Array; after: Int32Array }> {
  const text = "kevgate-user-text";
  let values: ReturnType<JinjaTemplateChatWrapper["generateContextState"]>["contextText"]["values"];
  try {
    const wrapper = new JinjaTemplateChatWrapper({ template: chat.template, reasoning: false });
    const chatHistory = [{ type: "user", text } as const, { type: "model" as const, response: [] }];
    values = wrapper.generateContextState({ chatHistory }).contextText.values;
  } catch (cause) {
    throw new InputError(`its chat template cannot be used: ${messageOf(cause)}`, { cause });
  }
  const at = values.indexOf(text);
  if (at < 0) throw new InputError("its chat template does not pass on the user's text");
  const special: Record<string, number | undefined> = { BOS: chat.bos, EOS: chat.eos, EOT: chat.eot };
  const parts = await Promise.all(
    values.map(async (value) => {
      if (value instanceof SpecialToken) return [special[value.value]].filter((token) => token !== undefined);
      return concat(await model.tokenize([String(value)], true));
    }),
  );
  return { before: concat(parts.slice(0, at)), after: concat(parts.slice(at + 1)) };
}
