import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { llamaRuntime } from "../../src/judge/llama/runtime.js";
import { SavedStates } from "../../src/judge/prefill/saved-states.js";
import { sharedLength } from "../../src/judge/tokens.js";
import { tinyKev } from "../models/fixtures.js";
import { largestGap, mixedQuestions, probabilitiesOf, prose, testJudge } from "./helpers.js";

const model = await tinyKev();
const policy = `${prose(0, 200)}\n`;
const TOLERANCE = 0.005;

vi.mock("../../src/judge/tokens.js", { spy: true });
afterEach(() => {
  vi.restoreAllMocks();
  vi.resetAllMocks();
  vi.unstubAllEnvs();
});

describe("speed never changes an answer", async () => {
  const step = fc.record({
    conversation: fc.nat(2),
    keep: fc.oneof({ weight: 3, arbitrary: fc.constant(Infinity) }, { weight: 1, arbitrary: fc.nat(400) }),
    grow: fc.nat(120),
    seed: fc.nat(1000),
    kind: fc.constantFrom("hinted", "hinted", "plain", "read ahead", "cancelled"),
    waits: fc.boolean(),
  });
  const scripts = await fc.sample(fc.array(step, { minLength: 16, maxLength: 16 }), { seed: 7, numRuns: 6 });

  /** The largest difference between cached and uncached answers, on a judge so small that it evicts all the time. */
  async function drift(steps, tuning) {
    const small = { sequences: 6, passBranches: 3, passTokens: 64, passOutputs: 16, ...tuning };
    const cached = await testJudge({ model, contextTokens: 900, cacheBytes: 1_500_000 }, small);
    const histories = ["", "", ""];
    const asked = [];
    for (const { conversation, keep, grow, seed, kind, waits } of steps) {
      histories[conversation] = `${histories[conversation].slice(0, keep)}${prose(seed, grow)}\n`.slice(0, 500);
      const head = policy + histories[conversation];
      const boundaries = kind === "plain" ? [] : [policy.length, head.length];
      const request = { state: head + prose(seed + 1, 20), questions: mixedQuestions(1 + (seed % 4), seed) };
      if (kind === "read ahead") cached.prefetch(head, { boundaries }).catch(() => {});
      else if (kind === "cancelled")
        await cached.ask(request, { boundaries, signal: AbortSignal.timeout(seed % 9) }).catch(() => {});
      else asked.push({ request, response: cached.ask(request, { boundaries }) });
      if (waits) await asked.at(-1)?.response;
    }
    const uncached = await testJudge({ model });
    const gaps = [];
    for (const { request, response } of asked) {
      await uncached.clearCache();
      gaps.push(largestGap(probabilitiesOf(await response), probabilitiesOf(await uncached.ask(request))));
    }
    expect(cached.stats.tokensReused).toBeGreaterThan(0);
    return Math.max(...gaps);
  }

  // Odd scripts run as on CUDA: conversations side by side in the context, and sharing passes.
  const gpuLike = { idleCells: Infinity, passCost: 200, sequences: 9, passBranches: 6 };
  test.each([...scripts.entries()])("random growth, edits, evictions and cancellations %i", async (i, steps) => {
    await llamaRuntime();
    if (i % 2) vi.stubEnv("LLAMA_KV_ROWS_DISABLE", undefined);
    expect(await drift(steps, i % 2 ? gpuLike : {})).toBeLessThan(TOLERANCE);
  });

  test.each([...scripts.slice(0, 2).entries()])(
    "script %i fails when stale checkpoints are served",
    async (_, steps) => {
      // Checkpoints survive any change after their first token.
      vi.mocked(sharedLength).mockImplementation((a, b) => (a[0] === b[0] ? Math.min(a.length, b.length) : 0));
      expect(await drift(steps)).toBeGreaterThan(4 * TOLERANCE);
    },
  );

  test("a stale recurrent state alone is caught too", async () => {
    const { setRecurrent } = SavedStates.prototype;
    const firstAt = new Map();
    // A checkpoint gets the recurrent state of whichever conversation first ended one at that position.
    vi.spyOn(SavedStates.prototype, "setRecurrent").mockImplementation(function (checkpoint, saved) {
      if (saved && !firstAt.has(checkpoint.end)) firstAt.set(checkpoint.end, saved);
      setRecurrent.call(this, checkpoint, saved && firstAt.get(checkpoint.end));
    });
    const turn = (conversation, grow) => ({
      conversation,
      keep: Infinity,
      grow,
      seed: 10 + conversation,
      kind: "hinted",
      waits: true,
    });
    const steps = [turn(0, 100), turn(1, 100), turn(2, 100), turn(0, 0), turn(1, 0), turn(2, 0)];
    expect(await drift(steps, { idleCells: 0 })).toBeGreaterThan(4 * TOLERANCE);
    vi.restoreAllMocks();
    expect(await drift(steps, { idleCells: 0 })).toBeLessThan(TOLERANCE);
  });
});

describe("the policy on disk", () => {
  let folder;
  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), "kevgate-"));
    vi.stubEnv("KEVGATE_CACHE", folder);
    return () => rmSync(folder, { recursive: true });
  });

  /** One check by a judge that has just started. */
  async function firstCheck({ text = policy, ...options } = {}) {
    const judge = await testJudge({ model, diskCache: true, ...options });
    const response = await judge.ask(
      { state: `${text}A secret\n`, questions: mixedQuestions(3) },
      { boundaries: [text.length] },
    );
    await judge.close();
    return { probabilities: probabilitiesOf(response), tokensRead: judge.stats.tokensRead };
  }
  const files = () => readdirSync(join(folder, "states")).map((name) => join(folder, "states", name));

  test("a restart skips it and answers the same", async () => {
    const [first, second] = [await firstCheck(), await firstCheck()];
    expect(first.tokensRead - second.tokensRead).toBeGreaterThan(0.9 * policy.length); // about a token a byte
    expect(second.probabilities).toEqual(first.probabilities);
  });

  test("another policy or model has a file of its own", async () => {
    const { tokensRead } = await firstCheck();
    expect((await firstCheck({ text: `X${policy}` })).tokensRead).toBeGreaterThan(tokensRead);
    expect((await firstCheck({ model: await tinyKev({ seed: 99 }) })).tokensRead).toBe(tokensRead);
    expect(files()).toHaveLength(3);
  });

  test.each([
    ["empty", () => ""],
    ["cut", (bytes) => bytes.subarray(0, 5000)],
    ["one bit off", (bytes) => bytes.with(bytes.length - 9, bytes.at(-9) ^ 1)],
  ])("a file that is %s is ignored and rebuilt", async (_, damage) => {
    const first = await firstCheck();
    const whole = readFileSync(files()[0]);
    writeFileSync(files()[0], damage(whole));
    expect(await firstCheck()).toEqual(first);
    expect(readFileSync(files()[0]).equals(whole)).toBe(true);
  });

  test("a cache folder that cannot be written fails no check", async () => {
    writeFileSync(join(folder, "states"), "");
    expect(await firstCheck()).toEqual(await firstCheck({ diskCache: false }));
  });
});
