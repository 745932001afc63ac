import * as fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { OverloadError } from "../../src/errors.js";
import { planBatches } from "../../src/judge/prefill/batches.js";
import { Engine } from "../../src/judge/prefill/engine.js";
import { concat } from "../../src/judge/tokens.js";
import { expectedRows, FakeContext } from "./fake-context.js";

function setUp(overrides = {}) {
  const settings = {
    cells: 8000,
    idleCells: Infinity,
    sequences: 16,
    passBranches: 8,
    passTokens: 256,
    passOutputs: 16,
    passCost: 8,
    cacheBytes: 1e9,
    maxQueue: 100,
    ...overrides,
  };
  const context = new FakeContext(settings);
  return { context, engine: new Engine(context, settings, settings) };
}

/** Tokens that share no start with those of another label. */
const run = (label, length) => Int32Array.from({ length }, (_, i) => label * 7 + (i % 5));
const branch = (label, length = 10) => ({ tokens: run(label, length), outputs: [length - 1] });
const policy = run(1, 500);

function check(conversation, call = run(2, 40), branches = [branch(3)]) {
  const boundaries = [policy.length, policy.length + conversation.length];
  return { prefix: concat([policy, conversation, call]), boundaries, branches };
}
const readAhead = (conversation) => check(conversation, [], []);

/** Checks the answer, and gives the tokens that it took. */
async function cost(engine, prompt) {
  const before = engine.stats.tokensRead;
  expect(await engine.evaluate(prompt)).toEqual(expectedRows(prompt));
  return engine.stats.tokensRead - before;
}

describe("what is read", () => {
  test("a policy once, a conversation once as it grows, and a revised call alone", async () => {
    const { engine } = setUp();
    const first = run(10, 700);
    expect(await cost(engine, check(first))).toBe(500 + 700 + 40 + 10);
    expect(await cost(engine, check(run(11, 300)))).toBe(300 + 40 + 10);
    expect(await cost(engine, check(first, run(4, 30)))).toBe(30 + 10);
    expect(await cost(engine, check(concat([first, run(12, 200)])))).toBe(200 + 40 + 10);
  });

  test("after read-ahead, the call and the questions", async () => {
    const { engine } = setUp();
    await engine.evaluate(readAhead(run(10, 700)));
    expect(await cost(engine, check(run(10, 700)))).toBe(40 + 10);
  });

  test("an edit late in a long history does not cost all of it", async () => {
    const { engine } = setUp();
    const history = run(10, 4000);
    await cost(engine, check(history));
    expect(await cost(engine, check(history.with(3500, 999)))).toBeLessThan(1024 + 256 + 500 + 50);
  });

  test("without boundaries, a replaced tail and a shared start are found all the same", async () => {
    const { engine } = setUp();
    const plain = (...parts) => ({ prefix: concat(parts), boundaries: [], branches: [branch(3)] });
    await cost(engine, plain(policy, run(10, 900), run(2, 30)));
    expect(await cost(engine, plain(policy, run(10, 900), run(12, 100)))).toBe(18 + 100 + 10);
    await cost(engine, plain(policy, run(13, 900)));
    expect(await cost(engine, plain(policy, run(14, 900)))).toBe(900 + 10);
  });

  test("conversations that arrive together share one read of the policy", async () => {
    const { engine } = setUp();
    await Promise.all([10, 11, 12, 13].map((label) => engine.evaluate(check(run(label, 300)))));
    expect(engine.stats.tokensRead).toBe(500 + 4 * 350);
  });

  test("a conversation that left the context comes back without a read", async () => {
    const { engine } = setUp({ cells: 2000 });
    const conversations = Array.from({ length: 32 }, (_, i) => run(10 + i, 600));
    for (const conversation of conversations) await cost(engine, check(conversation));
    for (const conversation of conversations) expect(await cost(engine, check(conversation, run(4, 30)))).toBe(40);
  });

  test("past the budget the least recently used conversation goes, and the policy stays", async () => {
    const cacheBytes = 80_000;
    const { engine } = setUp({ cells: 1500, cacheBytes });
    for (let label = 10; label < 30; label++) {
      await cost(engine, check(run(label, 600)));
      expect(await cost(engine, check(run(10, 600), run(40 + label, 30)))).toBe(40);
      expect(engine.stats.cacheBytes).toBeLessThanOrEqual(cacheBytes);
    }
    expect(await cost(engine, check(run(11, 600)))).toBe(650);
  });
});

describe("scheduling", () => {
  const started = async (context) => {
    while (context.passes.length === 0) await new Promise(setImmediate);
    return context.passes.length;
  };

  test("read-ahead yields to a check within one pass, then finishes", async () => {
    const { context, engine } = setUp();
    const reading = engine.evaluate(readAhead(run(10, 5000)));
    const before = await started(context);
    await engine.evaluate({ prefix: run(20, 50), boundaries: [], branches: [branch(3)] });
    expect(context.passes.length - before).toBeLessThanOrEqual(1 + 2);
    await reading;
    expect(engine.stats.tokensRead).toBe(5500 + 60);
  });

  test("a check takes over from its own read-ahead", async () => {
    const { context, engine } = setUp();
    const reading = engine.evaluate(readAhead(run(10, 2000)));
    await started(context);
    await Promise.all([reading, cost(engine, check(run(10, 2000)))]);
    expect(engine.stats.tokensRead).toBe(2550);
  });

  test("a short check passes a long one, but cannot starve it", async () => {
    const { engine } = setUp();
    let isDone = false;
    const long = engine.evaluate(check(run(10, 1500))).then(() => {
      isDone = true;
    });
    const short = (label) => engine.evaluate({ prefix: run(label, 90), boundaries: [], branches: [branch(3)] });
    let served = 0;
    const client = async (first) => {
      for (let label = first; !isDone && label < first + 500; label++, served++) await short(label);
    };
    await Promise.all([long, client(100), client(1000)]);
    expect(served).toBeGreaterThan(2);
    expect(served).toBeLessThan(30);
  });

  test("where passes are dear, the questions of several conversations share one", async () => {
    const { context, engine } = setUp({ passCost: 200 });
    const prompts = [10, 11, 12].map((label) => check(run(label, 300), run(2, 40), [branch(3), branch(4, 12)]));
    for (const label of [10, 11, 12]) await engine.evaluate(readAhead(run(label, 300)));
    await Promise.all(prompts.map((prompt) => cost(engine, prompt)));
    expect(context.passes.filter(({ outputs }) => outputs > 0)).toEqual([{ lanes: 6, tokens: 72, outputs: 6 }]);
  });

  test("a full queue refuses at once, and a cancelled request frees its place", async () => {
    const { engine } = setUp({ maxQueue: 1 });
    const controller = new AbortController();
    const waiting = engine.evaluate(check(run(10, 300)), controller.signal);
    await expect(engine.evaluate(check(run(11, 300)))).rejects.toThrow(OverloadError);
    controller.abort();
    await expect(waiting).rejects.toThrow("aborted");
    expect(await cost(engine, check(run(11, 300)))).toBe(850);
  });

  test("a failed pass fails its own request only", async () => {
    const { context, engine } = setUp();
    context.duringPass = vi.fn().mockResolvedValueOnce().mockRejectedValueOnce(new Error("device lost"));
    const [failed, next] = [engine.evaluate(check(run(10, 100))), cost(engine, check(run(11, 300)))];
    await expect(failed).rejects.toThrow("the judge failed: device lost");
    await next;
  });

  test("the model's time counts while a pass runs, and once", async () => {
    vi.useFakeTimers({ toFake: ["performance"] });
    onTestFinished(() => vi.useRealTimers());
    const { context, engine } = setUp();
    let during;
    context.duringPass = vi.fn().mockImplementationOnce(() => {
      vi.advanceTimersByTime(30);
      during = engine.stats.modelMs;
      vi.advanceTimersByTime(20);
    });
    await engine.evaluate(check(run(10, 100)));
    expect([during, engine.stats.modelMs]).toEqual([30, 50]);
  });

  test("a hung pass fails all that wait, until it returns", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => vi.useRealTimers());
    const { context, engine } = setUp();
    let release;
    context.duringPass = vi.fn().mockImplementationOnce(
      () =>
        new Promise((resolve) => {
          release = resolve;
        }),
    );
    const failures = [10, 11].map((label) =>
      expect(engine.evaluate(check(run(label, 100)))).rejects.toThrow("has hung"),
    );
    while (!release) await new Promise(setImmediate);
    vi.runAllTimers();
    await Promise.all(failures);
    await expect(engine.evaluate(check(run(12, 100)))).rejects.toThrow("has hung");
    release();
    await started(context);
    await new Promise(setImmediate);
    await cost(engine, check(run(12, 100)));
  });
});

test("questions are padded together where passes are dear, and grouped by length where tokens are", () => {
  const branches = [20, 60, 21, 59, 22].map((length) => branch(1, length));
  const plan = (passCost) =>
    planBatches(branches, { passTokens: 512, passOutputs: 64, passBranches: 8, passCost }).map((batch) =>
      batch.map(({ tokens }) => tokens.length),
    );
  expect(plan(200)).toEqual([[20, 21, 22, 59, 60]]);
  expect(plan(8)).toEqual([
    [59, 60],
    [20, 21, 22],
  ]);
});

test("any history of growth, edits, evictions and cancellations gives the uncached rows", async () => {
  const step = fc.record({
    conversation: fc.nat(3),
    copyOf: fc.option(fc.nat(3), { freq: 2 }),
    keep: fc.oneof(fc.constant(Infinity), fc.nat(600)),
    grow: fc.nat(300),
    label: fc.nat(3),
    isHinted: fc.boolean(),
    call: fc.nat(30),
    branches: fc.array(fc.integer({ min: 1, max: 100 }), { maxLength: 6 }),
    cancelAfter: fc.option(fc.nat(30), { freq: 2 }),
    waits: fc.boolean(),
  });
  const machine = fc.record({
    sequences: fc.integer({ min: 5, max: 12 }),
    cells: fc.constantFrom(900, 1500, 5000),
    idleCells: fc.constantFrom(0, 200, Infinity),
    passCost: fc.constantFrom(0, 8, 200),
    cacheBytes: fc.constantFrom(0, 10_000, 40_000, 1e9),
  });
  const property = fc.property(machine, fc.array(step, { maxLength: 25, size: "max" }), async (limits, steps) => {
    const { engine } = setUp({ ...limits, passBranches: 3, passTokens: 64, passOutputs: 5 });
    const histories = [0, 1, 2, 3].map(() => run(1, 100));
    const answers = [];
    for (const { conversation, copyOf, keep, grow, label, isHinted, call, branches, cancelAfter, waits } of steps) {
      const history = concat([histories[copyOf ?? conversation].subarray(0, keep), run(10 + label, grow)]).subarray(
        0,
        700,
      );
      histories[conversation] = history;
      const prompt = {
        prefix: concat([[0], history, run(2, call)]),
        boundaries: isHinted ? [Math.min(101, history.length), history.length + 1] : [],
        branches: branches.map((length, i) => ({
          tokens: run(i, length),
          outputs: [...Array(length).keys()].filter((at) => (length - 1 - at) % 9 === 0),
        })),
      };
      const controller = new AbortController();
      const answer = engine.evaluate(prompt, controller.signal).catch((error) => error);
      answers.push({ prompt, answer });
      for (let tick = 0; tick < (cancelAfter ?? 0); tick++) await new Promise(setImmediate);
      if (cancelAfter !== null) controller.abort("cancelled");
      if (waits) await answer;
    }
    for (const { prompt, answer } of answers)
      if ((await answer) !== "cancelled") expect(await answer).toEqual(expectedRows(prompt));
    await engine.close();
    expect(engine.stats.cacheBytes).toBeLessThanOrEqual(limits.cacheBytes + 25_000); // one conversation in use
  });
  await fc.assert(property, { seed: 4, numRuns: Number(process.env.KEVGATE_TEST_RUNS ?? 150) });
});
