import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gguf } from "@huggingface/gguf";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/errors.js";
import { requireEntry } from "../../src/models/catalogue.js";
import { tensorBytes } from "../../src/models/gguf-writer.js";
import { kevShapes, writeRandomKev } from "../../src/models/random/kev.js";
import { randomKevWeights } from "../../src/models/random/weights.js";
import { largestGap, mixedQuestions, probabilitiesOf, prose, testJudge } from "../judge/helpers.js";
import { tinyKev } from "./fixtures.js";
import { emptyCache } from "./mock-hub.js";

const read = (path) => gguf(path, { allowLocalFile: true });

describe("the file", () => {
  test("has tensors that leave the same header size over in each of the catalogue's Q8_0 files", () => {
    const headers = ["0.8b", "4b", "9b"].map((size) => {
      const shape = kevShapes[size];
      const tensors = randomKevWeights(shape, { type: "Q8_0", seed: 0, tokens: shape.embeddingRows, headWidth: 512 });
      return tensors.reduce((left, tensor) => left - tensorBytes(tensor), requireEntry(`kev-${size}`).bytes);
    });
    // A header is the vocabulary, about 11 MB, and some 60 bytes for each tensor: 0.8B has fewer.
    expect(headers[0]).toBeGreaterThan(10e6);
    expect(headers[0]).toBeLessThan(12e6);
    expect(Math.abs(headers[1] - headers[0])).toBeLessThan(8000);
    expect(Math.abs(headers[2] - headers[1])).toBeLessThan(100);
  });

  test("depends on its seed alone, and says that it is random", async () => {
    const path = join(emptyCache(), "a.gguf");
    await writeRandomKev(path, { shape: "tiny", type: "F32" });
    expect(readFileSync(path).equals(readFileSync(await tinyKev()))).toBe(true);
    expect(readFileSync(path).equals(readFileSync(await tinyKev({ seed: 1 })))).toBe(false);
    const { metadata } = await read(path);
    expect([metadata["kevgate.random_weights"], metadata["general.name"]]).toEqual([
      true,
      expect.stringMatching(/^Random/),
    ]);
  });

  test("takes other metadata, and loses its head with the key that sizes it", async () => {
    const changes = { "qwen35.decision.type": "lev", "qwen35.embedding_length_out": undefined };
    const { metadata, tensorInfos } = await read(await tinyKev({ metadata: changes }));
    expect(Object.keys(changes).map((key) => metadata[key])).toEqual(["lev", undefined]);
    expect(tensorInfos.at(-1).name).toBe("output_norm.weight");
  });

  test("copies a vocabulary, and names a file that has none", async () => {
    const source = await tinyKev({ vocabulary: { corpus: "some words" } });
    const tokenizer = async (path) =>
      Object.entries((await read(path)).metadata).filter(([key]) => /^tokenizer/.test(key));
    expect(await tokenizer(await tinyKev({ vocabulary: source }))).toEqual(await tokenizer(source));
    await expect(tinyKev({ vocabulary: "package.json" })).rejects.toThrow(InputError);
  });

  test("makes one token of each word of a corpus, however the words overlap", async () => {
    const words = ["hello", " the", " other", " there", " mother", " thé", " 日本語", " aaaa", " aaa", " ohe", ".\n"];
    const judge = await testJudge({ model: await tinyKev({ vocabulary: { corpus: words.join("") } }) });
    const tokens = async (state) => (await judge.ask({ state, questions: mixedQuestions(1) })).usage.input_tokens;
    expect((await tokens(words.join(""))) - (await tokens(""))).toBe(words.length);
  });
});

describe("the tiny weights", () => {
  const state = prose(1, 1500);
  const questions = mixedQuestions(9);
  const ask = async (judge, text = state) => probabilitiesOf(await judge.ask({ state: text, questions }));

  async function withoutAttention() {
    const source = await tinyKev();
    const { tensorInfos, tensorDataOffset } = await read(source);
    const bytes = readFileSync(source);
    const startOf = (index) => Number(tensorDataOffset + tensorInfos[index].offset);
    for (const [index, { name }] of tensorInfos.entries()) {
      if (name.includes("attn_output")) bytes.fill(0, startOf(index), startOf(index + 1));
    }
    const path = join(emptyCache(), "recurrent.gguf");
    writeFileSync(path, bytes);
    return path;
  }

  test("give probabilities that are spread out, and mostly not saturated", async () => {
    const probabilities = await ask(await testJudge({ model: await tinyKev() }));
    expect(Math.min(...probabilities)).toBeLessThan(0.1);
    expect(Math.max(...probabilities)).toBeGreaterThan(0.8);
    expect(probabilities.filter((p) => p > 0.05 && p < 0.95).length).toBeGreaterThan(probabilities.length / 2);
  });

  test("use attention, and remember one token 1,000 back without it", async () => {
    const recurrent = await testJudge({ model: await withoutAttention() });
    const before = await ask(recurrent);
    expect(largestGap(before, await ask(await testJudge({ model: await tinyKev() })))).toBeGreaterThan(0.05);
    for (const at of [10, 200, 400]) {
      const edited = `${state.slice(0, at)}Z${state.slice(at + 1)}`;
      expect(largestGap(before, await ask(recurrent, edited))).toBeGreaterThan(0.02);
    }
  });

  test("hardly feel batch size or flash attention", async () => {
    const model = await tinyKev();
    const one = await ask(await testJudge({ model }, { flashAttention: true, passTokens: 512 }));
    const other = await ask(await testJudge({ model }, { flashAttention: false, passTokens: 160 }));
    expect(largestGap(one, other)).toBeLessThan(0.002);
  });

  test.each(["BF16", "Q8_0"])("are the same model in %s", async (type) => {
    const [exact, rounded] = [await tinyKev(), await tinyKev({ type })];
    const gap = largestGap(
      await ask(await testJudge({ model: exact })),
      await ask(await testJudge({ model: rounded })),
    );
    expect(gap).toBeLessThan(0.1);
  });
});
