// Opens damaged model files in this process and works each hard. It must end with its tally, never with a signal.
// Too slow for the tests: npx tsx test/judge/fuzz-models.ts [FILES] [SEED]

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { randomLcg } from "d3-random";
import { openNativeJudge, openUntriedJudge } from "../../src/judge/native-judge.js";
import { tinyKev } from "../models/fixtures.js";
import { mutate, retype, tinyChat } from "./odd-models.js";

const [files = 100, seed = 1] = process.argv.slice(2).map(Number);
const random = randomLcg(seed / 1000);
const below = (count) => Math.floor(random() * count);
const pick = (list) => list[below(list.length)];

const EXTRA_KEYS = [
  ...["attention.sliding_window", "attention.causal", "expert_count", "expert_used_count", "nextn_predict_layers"],
  ...["rope.scaling.factor", "rope.scaling.type", "attention.recurrent_layers", "vocab_size", "pooling_type"],
].map((key) => `qwen35.${key}`);
const TOKENIZERS = "llama bert t5 rwkv plamo2 gemma4 none no_vocab whitespace test".split(" ");

const edits = {
  value({ metadata }, note) {
    const key = pick([...Object.keys(metadata), ...EXTRA_KEYS, "general.alignment", "split.count"]);
    const old = Number(metadata[key]?.value) || 2;
    const numbers = [0, 1, 3, old - 1, old + 1, 2 * old, old >> 1, 513, 2 ** 31, 2 ** 32 - 1];
    metadata[key] = pick([...numbers, undefined, "", true, -0.5, [1, 2], [0, 0, 0, 0], ["a"]]);
    note(`${key} = ${JSON.stringify(metadata[key])}`);
  },
  tensor({ tensors }, note) {
    const tensor = pick(tensors);
    const stored = pick([null, null, ["F32", 26], ["BF16", 1], ["BF16", 25], ["BF16", 30], ["BF16", below(45)]]);
    note(`${tensor.name} ${stored ? `as type ${stored[1]}` : "removed"}`);
    return stored ? retype(tensor, ...stored) : tensors.splice(tensors.indexOf(tensor), 1);
  },
  vocabulary({ metadata }, note) {
    const field = pick(["model", "tokens", "token_type", "merges"]);
    const entry = metadata[`tokenizer.ggml.${field}`];
    if (field === "model") entry.value = pick(TOKENIZERS);
    else
      entry.value[below(entry.value.length)] =
        field === "token_type" ? below(8) : pick(["", " ", "a", "\0", "<0x", "a b c"]);
    note(field === "model" ? entry.value : field);
  },
  byte({ headerBytes }, note) {
    const [at, value] = [below(headerBytes), pick([0, 255, below(256)])];
    note(`${at} = ${value}`);
    return (bytes) => bytes.writeUInt8(value, at);
  },
};

async function work(model) {
  const options = { model, contextTokens: 1024, threads: 1, diskCache: false };
  await (await openNativeJudge(options)).close();
  const judge = await openUntriedJudge(options, { idleCells: 0 });
  const questions = Object.fromEntries(
    [1, 2, 30, 31, 90].map((n) => [n, { type: "noul", instructions: "q".repeat(n) }]),
  );
  try {
    for (const state of ["", "é\0\ud800 <think> \n".repeat(20), "x".repeat(259), "", "é\0\ud800 <think> \n!"]) {
      await judge.ask({ state, questions }, { boundaries: [1, 5] });
    }
  } finally {
    await judge.close();
  }
}

const folder = mkdtempSync(join(tmpdir(), "kevgate-"));
process.env.KEVGATE_CACHE = folder;
const sources = [await tinyKev(), await tinyChat()];
const tally = { answered: 0, error: 0, "crashed the trial": 0 };
for (let i = 0; i < files; i++) {
  const kind = pick(["value", "value", "tensor", "vocabulary", "byte"]);
  const note = (change) => process.stdout.write(`${kind} ${change}: `);
  const model = await mutate(pick(sources), join(folder, "odd.gguf"), (parts) => edits[kind](parts, note));
  const error = await work(model).catch(({ message }) => message.replaceAll(model, "FILE"));
  console.log(error ?? "answered");
  tally[error ? (error.includes("another process") ? "crashed the trial" : "error") : "answered"]++;
}
rmSync(folder, { recursive: true });
console.log(tally);
