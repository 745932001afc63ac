import { copyFileSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { InputError } from "../../src/errors.js";
import { openStoredJudge } from "../../src/evaluation/replay/open-stored-judge.js";
import { llamaRuntime } from "../../src/judge/llama/runtime.js";
import { openNativeJudge, openUntriedJudge } from "../../src/judge/native-judge.js";
import { hashFile } from "../../src/models/file-hash.js";
import { stampOf } from "../../src/models/file-stamp.js";
import { normalize } from "../../src/normalize.js";
import { tinyKev } from "../models/fixtures.js";
import { emptyCache } from "../models/mock-hub.js";
import { mixedQuestions, probabilitiesOf, testJudge } from "./helpers.js";
import { mutate, tinyChat } from "./odd-models.js";

const source = await tinyKev();

describe("a model file", () => {
  test.each([
    [
      "two equal tokens, on loading",
      ({ metadata }) => metadata["tokenizer.ggml.tokens"].value.splice(0, 1, "a"),
      /crashed \(SIGABRT: GGML_ASSERT\(id_to_token.size/,
    ],
    [
      "no tensor where llama.cpp takes one as optional",
      ({ tensors }) =>
        tensors.splice(
          tensors.findIndex(({ name }) => name === "blk.0.attn_qkv.weight"),
          1,
        ),
      /crashed \(SIG/,
    ],
  ])("that crashes llama.cpp is an error: %s", async (_, edit, message) => {
    const model = await mutate(source, join(emptyCache(), "odd.gguf"), edit);
    const error = await openNativeJudge({ model }).catch((thrown) => thrown);
    expect(error.message).toMatch(message);
    expect(error).toBeInstanceOf(InputError);
  });

  test("whose end is zeros, as a copy that was cut short can be, is refused", async () => {
    const model = await mutate(
      source,
      join(emptyCache(), "blank.gguf"),
      () => (bytes) => bytes.fill(0, bytes.length >> 1),
    );
    await expect(openNativeJudge({ model })).rejects.toThrow("some of its weights are blank");
  });

  test("is tried once, and again when it has changed", async () => {
    const cache = emptyCache();
    const model = join(cache, "model.gguf");
    copyFileSync(source, model);
    await (await openNativeJudge({ model })).close();
    expect(readdirSync(join(cache, "tried"))).toHaveLength(1);
    // No further process can start.
    vi.stubEnv("NODE_OPTIONS", "--no-such-flag");
    await (await openNativeJudge({ model })).close();
    copyFileSync(source, model);
    await expect(openNativeJudge({ model })).rejects.toThrow("a trial of");
  });
});

describe("a model file that changes under its judge", async () => {
  const other = await tinyKev({ seed: 1 });
  const request = (state) => ({ state, questions: mixedQuestions(3) });
  const answersOf = async (judge, state) => probabilitiesOf(await judge.ask(request(state)));
  const copy = () => {
    const model = join(emptyCache(), "model.gguf");
    copyFileSync(source, model);
    return model;
  };

  test.each([
    ["overwritten", (model) => writeFileSync(model, readFileSync(other))],
    ["cut short", (model) => truncateSync(model, 0)],
    ["deleted", (model) => rmSync(model)],
  ])("leaves its answers and its hash as they were: %s", async (_, change) => {
    const model = copy();
    const [judge, untouched] = [await testJudge({ model }), await testJudge({ model: source })];
    await judge.sha256();
    change(model);
    expect(await answersOf(judge, "a late box")).toEqual(await answersOf(untouched, "a late box"));
    expect(await judge.sha256()).toBe(await hashFile(source));
  });

  test("never lends the new file's hash, and so its calibration, to the old weights", async () => {
    const model = copy();
    const judge = await testJudge({ model });
    copyFileSync(other, model);
    await expect(judge.sha256()).rejects.toThrow("has changed since it was opened");
  });

  test("after its trial is not loaded", async () => {
    const model = copy();
    const tried = await stampOf(model);
    copyFileSync(other, model);
    const loadModel = vi.spyOn((await llamaRuntime()).addon, "loadModel");
    onTestFinished(() => loadModel.mockRestore());
    await expect(openUntriedJudge({ model }, undefined, tried)).rejects.toThrow("has changed since it was opened");
    expect(loadModel).not.toHaveBeenCalled();
  });

  test("while it is being loaded is refused", async () => {
    const model = copy();
    const { addon } = await llamaRuntime();
    const { loadModel } = addon;
    const spy = vi.spyOn(addon, "loadModel").mockImplementation((options) => {
      copyFileSync(other, model);
      return loadModel(options);
    });
    onTestFinished(() => spy.mockRestore());
    await expect(testJudge({ model })).rejects.toThrow("has changed since it was opened");
  });

  test("does not get its answers stored under the old file's hash", async () => {
    const [model, answers] = [copy(), emptyCache()];
    const open = () => openStoredJudge({ model, contextTokens: 4096 }, { answers });
    await (await open()).source.close();
    const stored = await open();
    onTestFinished(() => stored.source.close());
    copyFileSync(other, model);
    await expect(stored.source.open()).rejects.toThrow("has changed since it was opened");
  });
});

describe("a request", () => {
  const questions = { a: { type: "noul", instructions: "\0\udc00?" } };

  test("with NUL, lone surrogates or nothing at all is answered", async () => {
    for (const model of [source, await tinyChat()]) {
      const judge = await testJudge({ model });
      for (const state of ["", "\0", "a\ud800", "\udfff\ud800\uffff\u{10ffff}"]) {
        const { answers } = await judge.ask({ state, questions }, { boundaries: [0, 1, 2, 99] });
        expect(answers.a.noul).toBeGreaterThanOrEqual(0);
      }
    }
  });

  // JavaScript and llama.cpp disagree on whether U+0085 and U+FEFF are white space.
  test.each([" \u0085", "!\ufeff"])("with an endless run of %j does not overflow a regex's stack", async (unit) => {
    const judge = await testJudge({ model: await tinyChat("gpt-4o"), contextTokens: 8192 });
    const state = unit.repeat(50_000);
    await expect(judge.ask({ state, questions })).rejects.toThrow("do not fit");
  });

  test("reaches the steps whose cost is quadratic only in small pieces", async () => {
    const judge = await testJudge({ model: source });
    const tokenize = vi.spyOn(judge.model, "tokenize");
    expect(await judge.countTokens("<think>".repeat(1000))).toBe(1001);
    expect(new Set(tokenize.mock.calls[0][0])).toEqual(new Set(["", "<think>"]));
    expect(normalize("\u0301\u0323".repeat(1000)).split("\u034f")).toHaveLength(67);
    expect(normalize(`e${"\u0301".repeat(30)}`)).toBe(`é${"\u0301".repeat(29)}`);
  });
});
