import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { builtFile } from "../../src/judge/llama/build-files.js";
import { llamaRuntime } from "../../src/judge/llama/runtime.js";
import { tinyKev } from "../models/fixtures.js";

const settings = {
  cells: 256,
  sequences: 2,
  passTokens: 32,
  passOutputs: 4,
  threads: 1,
  flashAttention: true,
  q8VectorBits: 512,
  logitTokens: new Int32Array(),
};
const ints = (values) => Int32Array.from(values);
const bytesOf = ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength);
const pass = ({ sequences = [0], positions = [0], tokens = [1, 2, 3], outputs = [2] } = {}) => ({
  sequences: ints(sequences),
  positions: ints(positions),
  tokens: ints(tokens),
  outputs: ints(outputs),
});

async function open() {
  const { addon } = await llamaRuntime();
  const model = await addon.loadModel({ path: await tinyKev(), wordSplit: "", vocabularyOnly: false });
  onTestFinished(() => model.close());
  return { model, context: await model.createContext(settings) };
}

test.each([
  ["too many tokens", { tokens: Array(33).fill(1) }],
  ["too many outputs", { tokens: Array(8).fill(1), outputs: [0, 1, 2, 3, 4] }],
  ["ascending indices", { outputs: [3] }],
  ["ascending indices", { outputs: [1, 1] }],
  ["same number of tokens", { sequences: [0, 1], positions: [0, 0] }],
  ["same number of tokens", { tokens: [], outputs: [] }],
  ["no such sequence", { sequences: [2] }],
  ["named twice", { sequences: [0, 0], positions: [0, 0], tokens: [1, 2], outputs: [] }],
  ["outside the context", { positions: [-1] }],
  ["status -1", { tokens: [1, 2, 1e9] }],
  ["status -1", { tokens: [1, 2, -1] }],
])("a bad pass is an error and no abort: %s", async (message, fault) => {
  const { context } = await open();
  await expect(context.run(pass(fault))).rejects.toThrow(message);
  expect(await context.run(pass())).toHaveLength(512);
});

test.skipIf(process.platform !== "linux")("the addon asks nothing of the machine's libstdc++", () => {
  const needs = readFileSync(builtFile(), "latin1").match(/\b(GLIBCXX|CXXABI|GLIBC)(?=_\d)/g);
  expect([...new Set(needs)]).toEqual(["GLIBC"]);
});

test("what llama.cpp throws from its own C++ library is an error and no abort", async () => {
  const { addon } = await llamaRuntime();
  // This kind of tokenizer looks a space up as a byte token, which the vocabulary lacks.
  const path = await tinyKev({ metadata: { "tokenizer.ggml.model": "llama" } });
  const model = await addon.loadModel({ path, wordSplit: "", vocabularyOnly: true });
  onTestFinished(() => model.close());
  await expect(model.tokenize(["a b"], false)).rejects.toThrow(/::at\b/);
});

test("settings that llama.cpp would abort on are refused", async () => {
  const { model } = await open();
  for (const fault of [
    { sequences: 0 },
    { sequences: 3 },
    { passTokens: 512 },
    { threads: 0 },
    { logitTokens: ints([1e9]) },
  ]) {
    await expect(model.createContext({ ...settings, ...fault })).rejects.toThrow(/sequences|threads|vocabulary/);
  }
});

test("a saved sequence reads on as the original does, and a cut one is an error", async () => {
  const { context } = await open();
  await context.run(pass());
  const saved = [await context.saveCells(0, 0, 2), await context.saveCells(0, 2, 3), await context.saveRecurrent(0)];
  const expected = await context.run(pass({ positions: [3] }));
  context.clear(0);
  await expect(context.restoreCells(1, saved[0].subarray(0, 100))).rejects.toThrow("could not restore");
  await context.restoreCells(1, saved[0]);
  await context.restoreCells(1, saved[1]);
  await context.restoreRecurrent(1, saved[2]);
  expect(await context.run(pass({ sequences: [1], positions: [3] }))).toEqual(expected);
});

test("a saved sequence that is cut anywhere is an error", async () => {
  const { context } = await open();
  await context.run(pass());
  const saved = { restoreCells: await context.saveCells(0, 0, 3), restoreRecurrent: await context.saveRecurrent(0) };
  for (const [restore, bytes] of Object.entries(saved)) {
    for (const length of [...Array(64).keys(), bytes.length >> 1, bytes.length - 1]) {
      await expect(context[restore](1, Buffer.from(bytes.subarray(0, length)))).rejects.toThrow("could not restore");
    }
  }
  expect(await context.run(pass({ positions: [3] }))).toHaveLength(512);
});

test("arguments of the wrong type are errors", async () => {
  const { model, context } = await open();
  const calls = [
    () => model.tokenize("text", false),
    () => model.tokenize([7], false),
    () => model.createContext(),
    () => context.run({ ...pass(), tokens: new Uint8Array(3) }),
    () => context.run(null),
    () => context.restoreCells(0, "text"),
    () => context.fork(0, 0, 1),
    () => context.fork(0, -1, 1),
  ];
  for (const call of calls) expect(call).toThrow();
});

test("any text can be tokenized", async () => {
  const { model } = await open();
  const tokens = await model.tokenize(["", "a\0b", "\ud800", "\ufffd", "😀"], false);
  expect(tokens.map(({ length }) => length)).toEqual([0, 3, 3, 3, 4]);
  expect(tokens[2]).toEqual(tokens[3]);
});

test("a context outlives its model's handle, and not its own", async () => {
  const { model, context } = await open();
  model.close();
  expect(await context.run(pass())).toHaveLength(512);
  context.close();
  expect(() => context.clear(0)).toThrow("closed");
  expect(() => model.tokenize(["x"], false)).toThrow("closed");
});

test.for([256, 512])("our %i-bit Q8_0 kernel gives llama.cpp's rows", async (bits, { skip }) => {
  const { addon } = await llamaRuntime();
  const model = await addon.loadModel({ path: await tinyKev({ type: "Q8_0" }), wordSplit: "", vocabularyOnly: false });
  const rowsWith = async (q8VectorBits, threads) => {
    const context = await model.createContext({ ...settings, passOutputs: 32, q8VectorBits, threads });
    skip(context.q8VectorBits !== q8VectorBits, "this machine does not run that kernel");
    const rows = [];
    // Counts that do and do not fill the last tile of either kernel.
    for (const length of [8, 9, 12, 31]) {
      const tokens = Array.from({ length }, (_, i) => (i * 37 + length) % 200);
      context.clear(0);
      const values = await context.run(pass({ tokens, outputs: tokens.keys() }));
      rows.push(...tokens.map((_, i) => values.subarray(i * 512, (i + 1) * 512)));
    }
    context.close();
    return rows;
  };
  const [theirs, ours] = [await rowsWith(0, 1), await rowsWith(bits, 1)];
  const errors = ours.map((row, i) => Math.hypot(...row.map((value, k) => value - theirs[i][k])) / Math.hypot(...row));
  expect(Math.max(...errors)).toBeGreaterThan(0); // or the kernel did not run
  // Sums in another order differ in the last bit, and now and then that rounds an activation the other way.
  expect(errors.filter((error) => error < 1e-5).length).toBeGreaterThan(errors.length / 3);
  expect(Math.max(...errors)).toBeLessThan(0.03);
  expect(Buffer.concat((await rowsWith(bits, 2)).map(bytesOf)).equals(Buffer.concat(ours.map(bytesOf)))).toBe(true);
});

test("a context can be abandoned and closed under a running pass", async () => {
  const { model } = await open();
  const context = await model.createContext({ ...settings, cells: 8192, passTokens: 8192 });
  const running = context.run(pass({ tokens: Array(8000).fill(1) })).then(
    () => "finished",
    ({ message }) => message,
  );
  await vi.waitFor(() => expect(() => context.clear(1)).toThrow("busy"), { interval: 1 });
  context.abandon();
  await Promise.all([context.close(), model.close()]);
  expect(await running).toMatch((await llamaRuntime()).backend === "cpu" ? "status 2" : "finished");
});
