import { basename } from "node:path";
import { type GgufFileInfo, readGgufFileInfo } from "node-llama-cpp";
import { z } from "zod";
import { InputError, messageOf } from "../../errors.js";
import type { Question } from "../judge.js";
import type { Addon } from "./addon.js";

export type ModelKind =
  | { readout: "kev"; temperatures: Record<Question["type"], number>; specialTokens: ReadonlySet<string> }
  | { readout: "chat"; template: string; bos?: number; eos?: number; eot?: number };

export interface ModelFile {
  kind: ModelKind;
  trainedContext: number;
  hasRandomWeights: boolean;
  gguf: GgufFileInfo;
}

const KEV_ROW_WIDTH = 512;
/** llama.cpp's unknown, control and user-defined. */
const SPECIAL_TOKEN_TYPES = [2, 3, 4];
const temperature = z.number().positive();
const temperatures = z.object({ noul: temperature, choice: temperature, score: temperature });

/** Reads a GGUF's header, and refuses any file whose numbers would look like answers without being any. */
export async function inspectModelFile(path: string, addon: Addon): Promise<ModelFile> {
  const refuse = (reason: string): never => {
    throw new InputError(`${path} ${reason}`);
  };
  // node-llama-cpp's reader takes zeros past the end of a file, for ever if a count in it is damaged.
  await addon.checkHeader(path).catch((error) => refuse(`is not a GGUF file, or is cut short: ${messageOf(error)}`));
  const gguf = await readGgufFileInfo(path, { sourceType: "filesystem", logWarnings: false });
  const get = (key: string): unknown =>
    key
      .split(".")
      .reduce<unknown>((node, part) => (node as Record<string, unknown> | undefined)?.[part], gguf.metadata);
  const architecture = get("general.architecture");
  const tensors = (gguf.fullTensorInfo ?? []).map(({ name }) => name);
  if (tensors.length === 0) refuse("holds no weights");

  const kindOf = (): ModelKind => {
    const decision = get(`${architecture}.decision.type`);
    if (decision === "kev") {
      const found = temperatures.safeParse(get("qwen35.decision.temperature"));
      const hasHead = tensors.includes("cls.output.weight") && get("qwen35.embedding_length_out") === KEV_ROW_WIDTH;
      if (!found.success || !hasHead || get("tokenizer.ggml.model") !== "gpt2") return refuse(OTHER_LAYOUT);
      return { readout: "kev", temperatures: found.data, specialTokens: specialTokensOf(gguf) };
    }
    if (decision !== undefined) refuse(`is a decision model of type "${decision}"; kevgate reads only type "kev"`);
    const names = [basename(path), architecture, get("general.name"), get("general.basename"), get("general.finetune")];
    const isNamedKev = names.some((name) => /(?<![a-z])kev(?![a-z])/i.test(String(name)));
    if (isNamedKev || get("kev") !== undefined) refuse(OTHER_LAYOUT);
    if (get("general.type") === "adapter") refuse("is an adapter, not a whole model");
    if (get(`${architecture}.pooling_type`) || tensors.some((name) => name.startsWith("cls."))) {
      refuse(`is an embedding or classification model (${architecture}), which cannot answer questions`);
    }
    const template = get("tokenizer.chat_template");
    if (typeof template !== "string") {
      return refuse(`is a base model (${architecture}) without a chat template. Use Kev or an instruction-tuned model`);
    }
    const token = (name: string) => get(`tokenizer.ggml.${name}_token_id`) as number | undefined;
    return { readout: "chat", template, bos: token("bos"), eos: token("eos"), eot: token("eot") ?? token("eos") };
  };

  return {
    kind: kindOf(),
    trainedContext: Number(get(`${architecture}.context_length`) ?? Infinity),
    hasRandomWeights: get("kevgate.random_weights") === true,
    gguf,
  };
}

export function specialTokensOf({ metadata }: GgufFileInfo): Set<string> {
  const { tokens, token_type: types } = metadata.tokenizer.ggml;
  return new Set(tokens.filter((_, id) => SPECIAL_TOKEN_TYPES.includes(Number(types?.[id]))));
}

const OTHER_LAYOUT =
  "is a Kev file in another layout: kevgate needs qwen35.decision.type = kev, with the pointer head and its " +
  "temperatures in the file. `kevgate models list` shows the files that have it";
