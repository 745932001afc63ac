import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { InputError } from "../../src/errors.js";
import { llamaRuntime } from "../../src/judge/llama/runtime.js";
import { openUntriedJudge } from "../../src/judge/native-judge.js";
import { tinyKev } from "../models/fixtures.js";
import { largestGap, mixedQuestions, probabilitiesOf, prose, testJudge } from "./helpers.js";

const model = await tinyKev();
const folder = mkdtempSync(join(tmpdir(), "kevgate-"));
afterAll(() => rmSync(folder, { recursive: true }));

function fileOf(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

describe("answers", () => {
  test("more questions than fit one batch equal each asked alone", async () => {
    const judge = await testJudge({ model });
    const state = prose(1, 150);
    const questions = mixedQuestions(20);
    const together = await judge.ask({ state, questions });
    const alone = {};
    for (const [id, question] of Object.entries(questions)) {
      await judge.clearCache();
      alone[id] = (await judge.ask({ state, questions: { only: question } })).answers.only;
    }
    const probabilities = probabilitiesOf(together);
    expect(largestGap(probabilities, probabilitiesOf({ answers: alone }))).toBeLessThan(0.003);
    expect(Math.max(...probabilities) - Math.min(...probabilities)).toBeGreaterThan(0.5);
  });

  test("a question with more tokens and outputs than one pass takes", async () => {
    const criteria = Object.fromEntries(Array.from({ length: 255 }, (_, i) => [`n${i}`, null]));
    const request = { state: "", questions: { wide: { type: "choice", criteria } } };
    const sliced = await (await testJudge({ model })).ask(request);
    const whole = await (await testJudge({ model }, { passTokens: 2048, passOutputs: 256 })).ask(request);
    expect(Object.keys(sliced.answers.wide.probabilities)).toEqual(Object.keys(criteria));
    expect(largestGap(probabilitiesOf(sliced), probabilitiesOf(whole))).toBeLessThan(0.001);
  });

  test("each type has its own temperature", async () => {
    const request = { state: "x", questions: mixedQuestions(3) };
    const flat = await testJudge({
      model: await tinyKev({ metadata: { "qwen35.decision.temperature.choice": 1000.5 } }),
    });
    const [usual, changed] = [await (await testJudge({ model })).ask(request), await flat.ask(request)];
    expect(changed.answers.q1.confidence).toBeLessThan(0.01);
    expect(usual.answers.q1.confidence).toBeGreaterThan(0.01);
    expect([changed.answers.q0, changed.answers.q2]).toEqual([usual.answers.q0, usual.answers.q2]);
  });

  test("a state past the context is refused with the figures, and the judge lives on", async () => {
    const judge = await testJudge({ model, contextTokens: 256 });
    const questions = mixedQuestions(1);
    await expect(judge.ask({ state: "7".repeat(300), questions })).rejects.toThrow(/302 tokens.*context of 256/);
    await expect(judge.ask({ state: "7".repeat(1e7), questions })).rejects.toThrow("the limit is 8192");
    expect((await judge.ask({ state: "7".repeat(200), questions })).answers.q0.noul).toBeGreaterThan(0);
  });
});

describe("refusals", () => {
  const notKev = { "qwen35.decision.type": undefined, "general.name": "Other", "general.basename": undefined };
  const copyOf = async (name, metadata) => fileOf(name, readFileSync(await tinyKev({ metadata })));

  test.each([
    ["another decision type", "a.gguf", { "qwen35.decision.type": "lev" }, 'decision model of type "lev"'],
    ["Kev's keys in another layout", "a.gguf", { ...notKev, "kev.head_dim": 256 }, "Kev file in another layout"],
    [
      "a chat model under Kev's name",
      "Kev-4B.gguf",
      { ...notKev, "tokenizer.chat_template": "x" },
      "Kev file in another layout",
    ],
    [
      "Kev without a temperature",
      "a.gguf",
      { "qwen35.decision.temperature.noul": undefined },
      "Kev file in another layout",
    ],
    ["a head of unknown meaning", "a.gguf", notKev, "classification model"],
    ["an architecture that llama.cpp lacks", "a.gguf", { "qwen35.block_count": undefined }, "a.gguf"],
  ])("%s", async (_, name, metadata, message) => {
    const opening = openUntriedJudge({ model: await copyOf(name, metadata) });
    await expect(opening).rejects.toThrow(message);
    await expect(opening).rejects.toBeInstanceOf(InputError);
  });

  test("a file cut anywhere, or no GGUF at all", async () => {
    const bytes = readFileSync(model);
    const cuts = [0, 3, 8, 24, 100, 2000, 9000, bytes.length >> 1, bytes.length - 64].map((at) =>
      bytes.subarray(0, at),
    );
    for (const content of [
      ...cuts,
      "<html>Not found</html>",
      Buffer.concat([bytes.subarray(0, 8), Buffer.alloc(16, 0x11)]),
    ]) {
      const opening = openUntriedJudge({ model: fileOf("cut.gguf", content) });
      await expect(opening).rejects.toThrow(/cut\.gguf.*(cut short|corrupted or incomplete)/);
      await expect(opening).rejects.toBeInstanceOf(InputError);
    }
  });

  test("a model that does not fit, before it is loaded", async () => {
    const { addon, llama } = await llamaRuntime();
    const loadModel = vi.spyOn(addon, "loadModel");
    vi.spyOn(llama, "getVramState").mockResolvedValue({ free: 2e6 });
    vi.spyOn(process, "constrainedMemory").mockReturnValue(2e6);
    onTestFinished(() => vi.restoreAllMocks());
    await expect(openUntriedJudge({ model })).rejects.toThrow(
      /does not fit: its weights take \d+ MB.*8192 tokens.*has 2 MB/,
    );
    expect(loadModel).not.toHaveBeenCalled();
  });

  test("a misspelt option", async () => {
    await expect(openUntriedJudge({ model, contextSize: 1 })).rejects.toThrow("contextSize");
  });
});

describe("lifecycle", () => {
  const long = { state: prose(2, 4000), questions: mixedQuestions(2) };

  /** Between the first pass and the second there is one turn of the event loop, which this also needs to be free. */
  async function midPass(judge) {
    while (judge.stats.tokensRead === 0) await new Promise(setImmediate);
    for (let turn = 0; turn < 3; turn++) await new Promise(setImmediate);
  }

  test("a cancelled request stops within a pass and spoils nothing", async () => {
    const judge = await testJudge({ model, contextTokens: 8192 }, { passTokens: 256 });
    const controller = new AbortController();
    const asking = judge.ask(long, { signal: controller.signal });
    await midPass(judge);
    const readBefore = judge.stats.tokensRead;
    controller.abort(new Error("no longer needed"));
    await expect(asking).rejects.toThrow("no longer needed");
    const resumed = await judge.ask({ ...long, state: long.state.slice(0, 20) }).then(() => judge.stats.tokensRead);
    expect(resumed - readBefore).toBeLessThan(256 + 200);
    const answered = await judge.ask(long);
    await judge.clearCache();
    expect(largestGap(probabilitiesOf(answered), probabilitiesOf(await judge.ask(long)))).toBeLessThan(0.003);
  });

  test("closing fails the work in hand and all that follows", async () => {
    const judge = await testJudge({ model, contextTokens: 8192 });
    const failure = expect(judge.ask(long)).rejects.toThrow("the judge is closed");
    await midPass(judge);
    await judge.close();
    await failure;
    await expect(judge.ask(long)).rejects.toThrow("the judge is closed");
  });
});
