import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { SANDBOX_THREADS, Sandbox } from "../../src/sandbox/sandbox.js";
import { Thread } from "../../src/sandbox/thread.js";

const now = { ms: Date.parse("2026-03-01T04:30:00Z"), offsetMinutes: -300, date: "2026-02-28" };
const EMPTY = { arguments: "{}", results: [], pending: [], now };
const sourcesOf = (body) => [{ file: "tool.js", code: `function derive(args, context) {\n${body}\n}` }];
const result = (text) => ({ name: "look", arguments: "{}", text, isError: false });

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await Sandbox.open();
});
afterAll(() => sandbox.close());

async function evaluate(expression, input = {}, box = sandbox) {
  const sources = sourcesOf(`return { facts: [JSON.stringify(${expression})], violations: [] };`);
  return JSON.parse((await box.derive(sources, { ...EMPTY, ...input })).facts[0]);
}

test.each([
  ["throws", "null.field", /TypeError: .*\(tool\.js:2\)/],
  ["throws a text", 'throw "no"', /^no$/],
  ["loops", "for (;;);", /step limit/],
  ["loops and catches", "for (;;) try { for (;;); } catch {}", /step limit/],
  ["loops inside a promise", "new Promise(() => { for (;;); }); return { violations: [] }", /step limit/],
  ["backtracks for ever", '/(a+)+$/.test("a".repeat(50) + "b")', /step limit/],
  ["recurses for ever", "derive()", /stack overflow/],
  ["grows an array", 'const all = []; for (;;) all.push("x".repeat(1e6) + all.length)', /out of memory/],
  ["grows typed arrays", "const all = []; for (;;) all.push(new Uint8Array(1e7))", /out of memory/],
  ["fills the heap with small objects", "let all; for (;;) all = { all, a: [1], b: [2] }", /out of memory/],
  ["returns nothing", "", /must return \{facts, violations\}/],
  ["misspells a key", "return { violations: [], violation: [1] }", /Unrecognized key/],
  ["cites line 0", 'return { violations: [{ id: "a", text: "b", lines: [0] }] }', /lines/],
  ["is async", "return Promise.resolve({ violations: [] })", /must not be async/],
  ["returns too much", 'return { facts: ["x".repeat(1e5)], violations: [] }', /output exceeds/],
])("code that %s fails, and the next call works", async (_, body, reason) => {
  await expect(sandbox.derive(sourcesOf(body), EMPTY)).rejects.toThrow(reason);
  expect(await evaluate("1 + 1")).toBe(2);
});

const STICKS = "[].indexOf.call({ length: 2 ** 50 }, 1)";

test("code that sticks in a built-in is ended, and the call queued behind it is not", async () => {
  const impatient = await Sandbox.open(1500);
  onTestFinished(() => impatient.close());
  const stick = () => impatient.derive(sourcesOf(STICKS), EMPTY).catch(({ message }) => message);
  const stuck = Array.from({ length: SANDBOX_THREADS }, stick);
  const queued = evaluate("1 + 1", {}, impatient);
  expect(new Set(await Promise.all(stuck))).toEqual(new Set(["it was still running after 1.5 s"]));
  expect(await queued).toBe(2);
});

test.skipIf(SANDBOX_THREADS < 2)("a call does not wait for another's thread", async () => {
  const patient = await Sandbox.open(60_000);
  onTestFinished(() => patient.close());
  const stuck = patient.derive(sourcesOf(STICKS), EMPTY).catch(() => "ended");
  expect(await Promise.race([stuck, evaluate("1 + 1", {}, patient)])).toBe(2);
});

test.each([
  ["is still starting", () => new Promise(() => {})],
  ["cannot start", () => Promise.reject(new Error("no memory"))],
])("calls take turns on the warm thread while another %s", async (_, start) => {
  const box = await Sandbox.open();
  onTestFinished(() => box.close());
  const warmUp = vi.spyOn(Thread.prototype, "warmUp").mockImplementation(start);
  onTestFinished(() => warmUp.mockRestore());
  expect(await Promise.all(["1", "2", "3"].map((n) => evaluate(n, {}, box)))).toEqual([1, 2, 3]);
});

test("when no thread can start, every call fails, and a later one tries again", async () => {
  const box = await Sandbox.open(500);
  onTestFinished(() => box.close());
  const warmUp = vi.spyOn(Thread.prototype, "warmUp").mockRejectedValue(new Error("no memory"));
  onTestFinished(() => warmUp.mockRestore());
  const calls = Array.from({ length: 7 }, () => box.derive(sourcesOf(STICKS), EMPTY).catch(({ message }) => message));
  expect(await Promise.all(calls)).toEqual([
    "it was still running after 0.5 s",
    ...Array(6).fill("cannot start the sandbox: no memory"),
  ]);
  warmUp.mockRestore();
  await expect(box.derive(sourcesOf("null.field"), EMPTY)).rejects.toThrow("TypeError");
});

test("no worker outlives a close that follows a stuck call", async () => {
  const alive = new Set();
  const keep = (worker) => alive.add(worker.once("exit", () => alive.delete(worker)));
  process.on("worker", keep);
  onTestFinished(() => process.off("worker", keep));
  const box = await Sandbox.open(500);
  await Promise.allSettled([STICKS, "return { violations: [] }"].map((body) => box.derive(sourcesOf(body), EMPTY)));
  await box.close();
  await vi.waitUntil(() => alive.size === 0, { timeout: 20_000 });
  await expect(evaluate("1", {}, box)).rejects.toThrow("the sandbox is closed");
});

test("the host is out of reach", async () => {
  const types = await evaluate("[typeof process, typeof require, typeof fetch, typeof console, typeof setTimeout]");
  expect(new Set(types)).toEqual(new Set(["undefined"]));
});

test("nothing survives from one call to the next", async () => {
  await evaluate("globalThis.left = Array.prototype.left = 1");
  expect(await evaluate("[typeof left, typeof [].left]")).toEqual(["undefined", "undefined"]);
  await evaluate('(globalThis.left = "x".repeat(2e7)).length');
  await evaluate("[Promise.resolve().then(() => { globalThis.left = 1 })]");
  await evaluate("(function deep() { try { return deep() } catch { return globalThis.left = 1 } })()");
  expect(await evaluate("typeof left")).toBe("undefined");
});

test("the clock is the injected one, and random numbers repeat", async () => {
  expect(await evaluate("[Date.now(), context.now]")).toEqual([now.ms, now]);
  expect(await evaluate("Math.random()")).toBe(await evaluate("Math.random()"));
});

test("results come as JSON where they are JSON, with big integers exact", async () => {
  const results = ['{"id": 9007199254740993, "n": 1.5, "s": "9007199254740993 é\\u0000"}', "landed", "null"].map(
    result,
  );
  expect(await evaluate("context.results.map(({ text, json }) => ({ text, json }))", { results })).toEqual([
    { text: results[0].text, json: { id: "9007199254740993", n: 1.5, s: "9007199254740993 é\0" } },
    { text: "landed" },
    { text: "null", json: null },
  ]);
});

test("a result too deep to parse fails only the code that reads it", async () => {
  const results = [result("[".repeat(100_000) + "]".repeat(100_000))];
  expect(await evaluate("context.results.length", { results })).toBe(1);
  await expect(evaluate("context.results[0].json.length", { results })).rejects.toThrow(/stack/);
});

test("a large history is read, and one past the limit is refused", async () => {
  const record = result(JSON.stringify(Array.from({ length: 100 }, (_, id) => ({ id, name: "some name" }))));
  const count = "context.results.flatMap((result) => result.json).length";
  expect(await evaluate(count, { results: Array(1000).fill(record) })).toBe(100_000);
  await expect(evaluate(count, { results: Array(3000).fill(record) })).rejects.toThrow("exceed 8 MB");
});

test("loaded code starts each call afresh, and sees that call's time even as it loads", async () => {
  const factsOf = async (prelude, ms) => {
    const code = `${prelude}; let calls = 0; const derive = () => ({ facts: [\`\${start} \${++calls}\`], violations: [] });`;
    return (await sandbox.derive([{ file: "a.js", code }], { ...EMPTY, now: { ...EMPTY.now, ms } })).facts[0];
  };
  for (const ms of [1000, 2000]) {
    expect(await factsOf("const start = 'plain'", ms)).toBe("plain 1");
    expect(await factsOf("const start = Date.now()", ms)).toBe(`${ms} 1`);
    expect(await factsOf("const start = +new Date()", ms)).toBe(`${ms} 1`);
  }
});
