import { gguf } from "@huggingface/gguf";
import { InputError, messageOf } from "../../errors.js";
import type { Metadata } from "../gguf-writer.js";

/** llama.cpp's token types. Control tokens are read as such only on request, user-defined ones always. */
export const TokenType = { normal: 1, control: 3, userDefined: 4, unused: 5 } as const;

export interface Vocabulary extends Metadata {
  "tokenizer.ggml.tokens": string[];
  "tokenizer.ggml.token_type": number[];
}

const END_OF_TEXT = "<|endoftext|>";
const KEV_DELIMITERS = ["<|fim_prefix|>", "<|fim_middle|>", "<|box_start|>", "<|box_end|>", "<|fim_suffix|>"];
const CONTROL = [END_OF_TEXT, "<|im_start|>", "<|im_end|>", ...KEV_DELIMITERS];
const USER_DEFINED = ["<think>", "</think>"];

const QWEN2_WORD =
  /'(?:s|t|re|ve|m|ll|d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+/giu;
/** Longer runs are not words, and learning one costs the square of its length. */
const MAX_WORD_BYTES = 32;

/** Byte-level BPE spells every byte as a printable character: itself, or else the next one free from U+0100. */
const BYTE_TOKENS = ((): string[] => {
  let free = 0x100;
  const printable = (byte: number): boolean => (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte !== 0xad);
  return Array.from({ length: 256 }, (_, byte) => String.fromCharCode(printable(byte) ? byte : free++));
})();

/** A byte-level vocabulary with Kev's special tokens, in which each word of `corpus` is one token while room lasts. */
export function learnVocabulary(corpus: string, maxTokens = Number.POSITIVE_INFINITY): Vocabulary {
  const tokens = new Set([...BYTE_TOKENS, ...CONTROL, ...USER_DEFINED]);
  const merges = new Map<string, number>();
  for (const word of new Set(corpus.normalize("NFC").match(QWEN2_WORD))) {
    const pieces = Array.from(Buffer.from(word), (byte) => BYTE_TOKENS[byte] as string);
    if (pieces.length > MAX_WORD_BYTES) continue;
    // The tokenizer applies earlier words' merges first, so do the same, and add one only where none applies.
    while (pieces.length > 1 && tokens.size < maxTokens) {
      const pairs = pieces.slice(1).map((right, left) => `${pieces[left]} ${right}`);
      const ranks = pairs.map((pair) => merges.get(pair) ?? merges.size);
      const rank = Math.min(...ranks);
      const at = ranks.indexOf(rank);
      const merged = `${pieces[at]}${pieces[at + 1]}`;
      merges.set(pairs[at] as string, rank);
      tokens.add(merged);
      pieces.splice(at, 2, merged);
    }
  }
  const list = [...tokens];
  return {
    "tokenizer.ggml.model": "gpt2",
    // What the converter writes for real files, although Kev splits words as Qwen2 does.
    "tokenizer.ggml.pre": "qwen35",
    "tokenizer.ggml.tokens": list,
    "tokenizer.ggml.token_type": list.map(typeOf),
    "tokenizer.ggml.merges": [...merges.keys()],
    "tokenizer.ggml.eos_token_id": list.indexOf(END_OF_TEXT),
    "tokenizer.ggml.add_bos_token": false,
  };
}

function typeOf(token: string): number {
  if (CONTROL.includes(token)) return TokenType.control;
  return USER_DEFINED.includes(token) ? TokenType.userDefined : TokenType.normal;
}

/** The tokenizer of another GGUF file, without its chat templates. */
export async function copyVocabulary(path: string): Promise<Vocabulary> {
  const { metadata, typedMetadata } = await gguf(path, { allowLocalFile: true, typedMetadata: true }).catch((cause) => {
    throw new InputError(`cannot read the vocabulary of ${path}: ${messageOf(cause)}`, { cause });
  });
  const { "tokenizer.ggml.tokens": tokens, "tokenizer.ggml.token_type": types } =
    metadata as object as Partial<Vocabulary>;
  if (!tokens || !types) throw new InputError(`${path} has no vocabulary`);
  return {
    ...Object.fromEntries(Object.entries(typedMetadata).filter(([key]) => key.startsWith("tokenizer.ggml."))),
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": types,
  };
}

/** llama.cpp wants a token for each row of the embedding table. */
export function padVocabulary(vocabulary: Vocabulary, rows: number): Vocabulary {
  const { "tokenizer.ggml.tokens": tokens, "tokenizer.ggml.token_type": types } = vocabulary;
  if (tokens.length > rows)
    throw new InputError(`the vocabulary has ${tokens.length} tokens, and ${rows} fit this shape`);
  return {
    ...vocabulary,
    "tokenizer.ggml.tokens": Array.from({ length: rows }, (_, id) => tokens[id] ?? `[PAD${id}]`),
    "tokenizer.ggml.token_type": Array.from({ length: rows }, (_, id) => types[id] ?? TokenType.unused),
  };
}
