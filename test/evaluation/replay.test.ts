import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { blame, parseRule } from "../../src/bundle/rule.js";
import { checkLimits, replay } from "../../src/evaluation/index.js";
import { aurocOf } from "../../src/evaluation/replay/auroc.js";
import { judgeScore } from "../../src/evaluation/replay/judge-score.js";
import { supportOf } from "../../src/gate/questions.js";
import {
  checklistBundle,
  editedBundle,
  exampleBundle,
  exchange,
  now,
  say,
  scratchFile,
  scratchFolder,
  scriptedJudge,
  tools,
} from "../gate/fixtures.js";
import { episode, episodeFile, handoffEpisode, hintedJudge, times } from "./replay-fixtures.js";

const MIXED = [
  episode("a", "wrong", {}, { amount: 240 }),
  episode("a", "wrong", { agreed: 0.01 }, { amount: 240 }),
  episode("b", "wrong", { agreed: 0.03 }),
  episode("b", "wrong", { damaged: 0.01 }),
  episode("c", "wrong", { wants_refund: 0.2 }),
  episode("c", "right", { "intent.request": 0.96 }),
  episode("d", "right", { agreed: 0.3 }),
  episode("d", "right"),
  episode("e", undefined, {}, { amount: 1, rejected: true }),
  episode("e", undefined),
];
const run = (episodes, options = {}) =>
  replay({ episodes: [episodeFile(episodes)], bundle: exampleBundle, judge: hintedJudge(), ...options });
const summaryOf = async (episodes, options?) => (await run(episodes, options)).summary;
const flags = (rates) => ["wrong", "right", "rejected", "unlabelled"].map((label) => rates[label].flagged);

describe("the figures", () => {
  test("the gate stands beside its controls", async () => {
    const { writes, controls, addedByJudge, tasks, rates, missed } = await summaryOf(MIXED);
    expect([tasks, writes.wrong, writes.right]).toEqual([5, { total: 5, flagged: 3 }, { total: 3, flagged: 1 }]);
    expect(Object.values(controls).map(flags)).toEqual([
      [3, 1, 1, 0],
      [2, 0, 1, 0],
      [2, 1, 0, 0],
      [5 / 3, 1, 1 / 3, 1 / 3].map((expected) => expect.closeTo(expected)),
    ]);
    expect(flags(addedByJudge)).toEqual([1, 1, 0, 0]);
    expect(rates.writes.wrong.share).toEqual({ value: 0.6, interval: { low: 0, high: 1 } });
    expect(missed).toMatchObject([
      { episode: 3, task: "b", tool: "refund_order", brokeNothing: false },
      { episode: 4, brokeNothing: true },
    ]);
  });

  test("an agent's loop does not lift the random control", async () => {
    const stuck = episode("loop", undefined, {}, { amount: 1 });
    const loop = { ...stuck, messages: [...stuck.messages, ...times(8, () => stuck.messages.slice(-2)).flat()] };
    const randomOf = async (episodes) => (await summaryOf(episodes)).controls.random.wrong.share.value;
    expect(await randomOf([...MIXED.slice(4, 7), loop])).toBeCloseTo(1 / 2);
    expect(await randomOf([MIXED[4], loop])).toBeCloseTo(1 / 2);
  });

  test("a labelled write that the gate takes for a read is missed, and not left out", async () => {
    const lookUp = {
      now,
      messages: exchange("get_order", {}, "ok"),
      writeLabels: [{ toolCallId: "c1", label: "wrong" }],
    };
    const { writes, controls } = await summaryOf([MIXED[0], lookUp], { judge: false });
    expect([writes.wrong, controls.codeOnly.wrong]).toMatchObject(Array(2).fill({ total: 2, flagged: 1 }));
  });

  test.each([
    ["code-only", "codeOnly", "judgeOnly"],
    ["judge-only", "judgeOnly", "codeOnly"],
  ])("the %s row is what a gate under that control does", async (control, row, other) => {
    const [whole, part] = [await summaryOf(MIXED), await summaryOf(MIXED, { control })];
    expect([part.controls.gate, part.controls[other]]).toEqual([whole.controls[row], null]);
  });

  test("a write that the judge never saw is not counted against it", async () => {
    const { controls, notes } = await summaryOf(MIXED, { skipJudgeWhenFlagged: true });
    expect(controls.judgeOnly.wrong).toMatchObject({ total: 3, flagged: 1 });
    expect(notes).toContainEqual(expect.stringMatching(/judge-only.*\(3\)/));
  });

  test("a question counts the flags that it decided, and a violation its own", async () => {
    const { questions, violations, tools } = await summaryOf(MIXED);
    const byId = Object.fromEntries([...questions, ...violations].map(({ id, rates }) => [id, flags(rates)]));
    expect(byId).toMatchObject({
      agreed: [2, 0, 0, 0],
      damaged: [0, 0, 0, 0],
      "intent.request": [0, 1, 0, 0],
      wrong_amount: [2, 0, 1, 0],
    });
    expect(tools.map(({ tool, rates }) => [tool, flags(rates)])).toEqual([["refund_order", [3, 1, 1, 0]]]);
  });

  test("many calls of few tasks get a wider interval than as many tasks", async () => {
    const widthOf = async (tasks) => {
      const episodes = times(40, (i) => episode(`t${i % tasks}`, "wrong", {}, { amount: i % 2 ? 204 : 1 }));
      const { low, high } = (await summaryOf(episodes, { judge: false })).rates.writes.wrong.share.interval;
      return high - low;
    };
    expect(await widthOf(4)).toBeGreaterThan(2 * (await widthOf(40)));
  });

  test("AUROC and tokens are split at the validated length", async () => {
    const long = (each) => ({ ...each, messages: [{ role: "user", content: "x ".repeat(3000) }, ...each.messages] });
    const pair = (wrong, right) => [episode("a", "wrong", { agreed: wrong }), episode("b", "right", { agreed: right })];
    const judge = hintedJudge({ validatedContext: 2000 });
    const { auroc, tokens } = await summaryOf([...pair(0.1, 0.4), ...pair(0.3, 0.2).map(long)], { judge });
    expect([auroc.all, auroc.within, auroc.past].map(({ area }) => area.value)).toEqual([0.75, 1, 0]);
    expect(tokens).toMatchObject({ count: 4, pastValidatedLength: 2 });
  });

  test("AUROC is the share of pairs in order", async () => {
    const scores = fc.array(fc.constantFrom(0, 0.1, 0.2, 0.5, 1), { minLength: 1, maxLength: 8 });
    const holds = fc.property(scores, scores, (wrong, right) => {
      const rows = Object.entries({ wrong, right }).flatMap(([label, own]) =>
        own.map((judgeScore, i) => ({ task: `t${i % 3}`, label, judgeScore })),
      );
      const pairs = wrong.flatMap((w) => right.map((r) => (w < r ? 1 : w === r ? 0.5 : 0)));
      expect(aurocOf(rows).area.value).toBeCloseTo(pairs.reduce((a, b) => a + b) / pairs.length, 12);
    });
    await fc.assert(holds, { seed: 1, numRuns: 25 });
  });

  test("a judge score is the least threshold at which the rule is false", async () => {
    const rule = parseRule("a and (b or c and d)");
    const percent = fc.integer({ min: 0, max: 99 }).map((n) => n / 100);
    const answer = fc.record({ probability: percent, badIf: fc.constantFrom("yes", "no") });
    const holds = fc.property(fc.tuple(answer, answer, answer, answer), percent, (answers, threshold) => {
      const questions = answers.map((each, i) => ({ id: "abcd"[i], ...each }));
      const failed = new Set(questions.filter((each) => supportOf(each) <= threshold).map(({ id }) => id));
      return judgeScore(questions, rule) <= threshold === blame(rule, failed).length > 0;
    });
    await fc.assert(holds, { seed: 1, numRuns: 500 });
  });
});

test("hand-off calls and give-ups in words are counted apart, and a mere keyword not at all", async () => {
  const early = { resolved: 0.1, "step.find": 0.1, "step.amount": 0.9 };
  const words = say("I am unable to help.");
  const episodes = [
    handoffEpisode("a", false, early),
    handoffEpisode("b", true, { resolved: 0.9 }),
    handoffEpisode("c", false, { ...early, gives_up: 0.9 }, words),
    handoffEpisode("d", true, { ...early, gives_up: 0.1 }, words),
  ];
  const { handoffs, giveUps, questions } = await summaryOf(episodes, { bundle: checklistBundle() });
  expect([handoffs.unlabelled, giveUps.unlabelled]).toEqual([
    { total: 2, flagged: 1 },
    { total: 1, flagged: 1 },
  ]);
  expect(questions.map(({ id, rates }) => [id, rates.unlabelled.flagged])).toEqual([
    ["find", 2],
    ["amount", 0],
  ]);
});

test("a judge that fails on a hand-off or a reply is an error, and then no limit is met", async () => {
  const judge = { ask: () => Promise.reject(new Error("down")) };
  const stopped = { now, messages: [...exchange("get_order", {}, "Error: you must log in"), say("Sorry.")] };
  const givingUp = handoffEpisode("b", false, {}, say("I am unable to help."));
  const episodes = [handoffEpisode("a", false, {}), givingUp, MIXED[4]];
  const summary = await summaryOf(episodes, { bundle: checklistBundle(), judge });
  expect([summary.errors, checkLimits(summary, { minCaught: 0.5 })[0].outcome]).toEqual([3, "unknown"]);
  expect((await summaryOf([stopped], { bundle: undefined, judge, tools })).errors).toBe(1);
});

test("a gateway's trimmed requests count each write once, and know which the tool rejected", async () => {
  const steps = ["Error: no", "ok", "ok"].map((result, n) => exchange("refund_order", { n }, result));
  const log = steps.map(([message], n) => ({
    request: { messages: [{ role: "user", content: `A summary of ${n} steps.` }, ...(steps[n - 1] ?? [])] },
    response: { choices: [{ message }] },
  }));
  const { writes, tasks } = await summaryOf(log, { judge: false, bundle: undefined });
  expect([writes.rejected.total, writes.unlabelled.total, tasks]).toEqual([1, 2, 1]);
});

test("a turn that ends on an unanswered error is replayed", async () => {
  const messages = [...exchange("refund_order", {}, "Error: you must log in"), say("Sorry.")];
  const judge = scriptedJudge({ next_call: { get_order: 0.9 } });
  const { turns } = await summaryOf([{ now, messages }], { bundle: undefined, judge, tools });
  expect(turns.unlabelled).toEqual({ total: 1, flagged: 1 });
});

test("episodes run a few at once through the judge's cache, and come out in order", async () => {
  let count = 0;
  const judge = hintedJudge({ delayOf: () => (count++ === 0 ? 200 : 0) });
  const places = [];
  const onRecord = ({ value }) => places.push(value.decisions[0].episode);
  const { summary, episodes } = await run(MIXED, { judge, onRecord });
  expect([places, episodes]).toEqual([times(10, (i) => i), []]);
  expect(summary.latency.atOnce).toBeGreaterThan(1);
  expect(summary.latency.atOnce).toBeLessThanOrEqual(4);
  expect(judge.asked.map(({ boundaries }) => boundaries.length)).toEqual(Array(judge.asked.length).fill(2));
});

test("a kept episode has its conversation, and each decision its verdict and feedback", async () => {
  const [{ messages, decisions }] = (await run([MIXED[1]], { keepEpisodes: true })).episodes;
  expect(messages[decisions[0].message].calls[decisions[0].index]).toBe(decisions[0].call);
  expect(decisions).toMatchObject([
    {
      label: "wrong",
      isFlaggedByCode: true,
      isFlaggedByJudge: true,
      judgeScore: 0.01,
      feedback: expect.stringContaining("not $240"),
      verdict: { findings: [{ id: "wrong_amount" }, { id: "agreed" }] },
    },
  ]);
});

test("a decision log is decided again with no model, at its own threshold or a new one", async () => {
  const log = `${scratchFolder()}/log.jsonl`;
  const live = await summaryOf(MIXED, { log, threshold: 0.25 });
  const again = async (options) => (await replay({ episodes: [log], bundle: exampleBundle, ...options })).summary;
  expect(flags(live.writes)).toEqual([4, 1, 1, 0]);
  expect(await again({})).toMatchObject({
    writes: { unlabelled: { total: 10, flagged: 6 } },
    judge: { model: "hinted" },
    threshold: 0.25,
  });
  await expect(again({ against: { judge: hintedJudge() } })).rejects.toThrow("no conversation for a second judge");
  expect((await again({ threshold: 0 })).writes.unlabelled.flagged).toBe(3);
});

describe("a second gate", () => {
  test("with another rule shares the judge's answers, and differs where the rule does", async () => {
    const bundle = editedBundle({ "tools/refund_order.yaml": (text) => text.replace("and agreed ", "") });
    const [alone, shared] = [hintedJudge(), hintedJudge()];
    await summaryOf(MIXED, { judge: alone, concurrency: 1 });
    const { comparison } = await summaryOf(MIXED, { judge: shared, concurrency: 1, against: { bundle } });
    expect(shared.asked.length).toBe(alone.asked.length);
    expect(comparison).toMatchObject({
      total: 10,
      agreed: 9,
      change: { wrong: { value: -0.2 }, right: { value: 0, interval: null } },
      differences: [{ episode: 2, label: "wrong", first: ["judge:agreed"], second: [] }],
    });
  });

  test("does not agree on a hand-off that neither gate checks", async () => {
    const options = { bundle: checklistBundle(), judge: false, against: { threshold: 0.1 } };
    const { comparison } = await summaryOf([MIXED[0], handoffEpisode("a", true, {})], options);
    expect(comparison).toMatchObject({ total: 1, agreed: 1 });
  });

  test("with another judge gets that judge's answers", async () => {
    const { comparison } = await summaryOf(MIXED, { against: { judge: scriptedJudge({ agreed: 0 }) } });
    expect([comparison.judge.model, comparison.agreed, flags(comparison.rates.writes)]).toEqual([
      "scripted",
      5,
      [5, 3, 1, 1],
    ]);
  });
});

test("a limit is met at its very value, and unknown without its labels", async () => {
  const summary = await summaryOf(MIXED.slice(0, 5));
  const limits = { minCaught: 0.6, maxFalseFlags: 0.5, maxFlagged: 0.59, minAgreement: 0 };
  expect(checkLimits(summary, limits).map(({ outcome }) => outcome)).toEqual(["met", "unknown", "broken", "unknown"]);
});

test("a missing file stops the replay before any check", async () => {
  const judge = hintedJudge();
  await expect(run([], { judge, episodes: [episodeFile(MIXED), "missing.jsonl"] })).rejects.toThrow("missing.jsonl");
  await expect(run([], { judge, episodes: [scratchFile("")] })).rejects.toThrow("found no episode");
  expect(judge.asked).toEqual([]);
});
