import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadBundle } from "../../src/bundle/load.js";
import { chooseThreshold } from "../../src/evaluation/calibrate/threshold.js";
import { calibrate, replay, TooFewCallsError } from "../../src/evaluation/index.js";
import { overviewOf } from "../../src/evaluation/report/contents.js";
import { checklistBundle, editedBundle, exampleBundle, idsOf, now, openGate, scratchFolder } from "../gate/fixtures.js";
import { mockServer } from "../judge/remote-mocks.js";
import { episode, episodeFile, handoffEpisode, hintedAnswers, hintedJudge, times } from "./replay-fixtures.js";

const judgeOf = (sha256 = "a") => hintedJudge({ sha256 });
const NEVER_AGREED = { agreed: 0.01 };
/** 20 unlabelled calls, the first `count` of them with the hints. */
const some = (count, hints) => times(20, (i) => episode(`t${i}`, undefined, i < count ? hints : {}));
const droppedIn = (entries) => entries.filter(({ dropped }) => dropped).map(({ id }) => id);
const edit = (path, from, to) => writeFileSync(path, readFileSync(path, "utf8").replace(from, to));

async function run(episodes, { bundle = editedBundle({}), ...options } = {}) {
  const result = await calibrate({
    episodes: [episodeFile(episodes)],
    bundle,
    judge: judgeOf(),
    answers: false,
    ...options,
  });
  return { ...result, bundle, dropped: droppedIn(result.calibration.questions) };
}

async function check(bundle, hints, options = {}) {
  const { messages } = episode("t", undefined, hints);
  const gate = await openGate({ bundle, judge: judgeOf(), ...options });
  return gate.check({ messages: messages.slice(0, -2), proposal: messages.at(-2), now });
}

describe("the question filter", () => {
  const fromOneTask = (episodes) => episodes.map((each) => ({ ...each, taskId: "t0" }));
  const plus = (label, options?) => [...some(0), ...times(9, (i) => episode(`x${i}`, label, NEVER_AGREED, options))];
  const looping = episode("loop", undefined, NEVER_AGREED);
  const loop = { ...looping, messages: [...looping.messages, ...times(9, () => looping.messages.slice(-2)).flat()] };

  test.each([
    ["flags on a tenth of the calls", some(2, NEVER_AGREED), []],
    ["flags on more", some(3, NEVER_AGREED), ["agreed"]],
    ["one branch of a satisfied or", some(20, { damaged: 0.01 }), []],
    ["both branches of an or", some(5, { damaged: 0.01, clearance: 0.99 }), ["clearance", "damaged"]],
    ["flags on wrong calls", plus("wrong"), []],
    ["flags on rejected calls", plus(undefined, { rejected: true }), []],
    ["calls that code flags anyway", plus(undefined, { amount: 1 }), []],
    ["one call in a loop", [...some(0), loop], []],
    ["a built-in question", some(3, { "intent.request": 0.99 }), ["intent.request"]],
  ])("%s", async (_, episodes, dropped) => {
    expect((await run(episodes)).dropped).toEqual(dropped);
  });

  test.each([
    ["19 calls", some(19, NEVER_AGREED).slice(1), "there are 19 from 19"],
    ["one task", fromOneTask(some(20, NEVER_AGREED)), "there are 20 from 1"],
  ])("%s are too few, and nothing is stored", async (_, episodes, reason) => {
    const bundle = editedBundle({});
    const error = await run(episodes, { bundle }).catch((error) => error);
    expect([error instanceof TooFewCallsError, error.message]).toEqual([true, expect.stringContaining(reason)]);
    expect(existsSync(join(bundle, "calibrations"))).toBe(false);
  });

  test("a judge that mostly fails calibrates nothing", async () => {
    const judge = { ...judgeOf(), ask: () => Promise.reject(new Error("down")) };
    await expect(run(some(0), { judge })).rejects.toThrow("20 proposals could not be checked");
  });

  test("a decision log is refused: its answers may be another judge's", async () => {
    const [bundle, log] = [editedBundle({}), join(scratchFolder(), "log.jsonl")];
    await check(bundle, {}, { log });
    await expect(calibrate({ episodes: [log], bundle, judge: judgeOf() })).rejects.toThrow("no conversation");
  });
});

describe("a stored calibration", () => {
  test("is applied for its own model only, and the bundle's hash covers it", async () => {
    const bundle = editedBundle({});
    const before = await check(bundle, NEVER_AGREED);
    await run(some(9, NEVER_AGREED), { bundle });
    const judge = hintedJudge({ sha256: "a", model: "the same file, renamed" });
    const [own, other] = [
      await check(bundle, NEVER_AGREED, { judge }),
      await check(bundle, NEVER_AGREED, { judge: judgeOf("b") }),
    ];
    expect([own.outcome, own.notes, "agreed" in judge.asked[0].questions]).toEqual(["pass", [], false]);
    expect([other.outcome, other.notes]).toEqual(["flag", [expect.stringContaining("no calibration for hinted")]]);
    expect(own.bundleHash).not.toBe(before.bundleHash);
    expect((await check(bundle, NEVER_AGREED, { calibration: false })).outcome).toBe("flag");
  });

  test("drops a built-in question too", async () => {
    const { bundle } = await run(some(9, { "intent.request": 0.99 }));
    const judge = judgeOf();
    const verdict = await check(bundle, { "intent.request": 1, "intent.read_back": 1 }, { judge });
    expect([idsOf(verdict), "intent.request" in judge.asked[0].questions]).toEqual([["judge:intent.read_back"], false]);
  });

  test("loses the entry of a question whose text has changed, and all for another state format", async () => {
    const { bundle, path } = await run(some(9, { agreed: 0.01, wants_refund: 0.01 }));
    edit(join(bundle, "tools/refund_order.yaml"), "say yes to", "agree to");
    const verdict = await check(bundle, { agreed: 0, wants_refund: 0 });
    expect([idsOf(verdict), verdict.notes]).toEqual([
      ["judge:agreed"],
      [expect.stringContaining("does not cover agreed of refund_order")],
    ]);
    edit(path, "state_format: 1", "state_format: 0");
    expect(idsOf(await check(bundle, { agreed: 0, wants_refund: 0 }))).toEqual(["judge:wants_refund", "judge:agreed"]);
  });

  test("shows the clause of a dropped question as unenforced", async () => {
    const episodes = some(9, { agreed: 0.01, wants_refund: 0.01 });
    const { bundle, unenforced } = await run(episodes);
    const replayed = await replay({
      episodes: [episodeFile(episodes)],
      bundle,
      judge: judgeOf(),
      answers: false,
      keepEpisodes: true,
    });
    const { policy, stops } = overviewOf(replayed);
    expect(unenforced.map(({ line }) => line)).toEqual([10]);
    expect([policy.clauses[9].status, replayed.summary.isCalibrated]).toEqual(["unenforced", true]);
    expect(policy.dropped).toEqual(["refund_order.wants_refund", "refund_order.agreed"]);
    expect(stops.find(({ threshold }) => threshold === 0.3).rates.writes.unlabelled.flagged).toBe(0);
  });

  test("is replaced by the next one, which asks every question again or takes its stored answer", async () => {
    const [answers, judge] = [scratchFolder(), judgeOf()];
    const { bundle } = await run(some(9, NEVER_AGREED), { answers });
    expect((await run(some(2, NEVER_AGREED), { bundle, answers, judge })).dropped).toEqual([]);
    expect([judge.asked, readdirSync(join(bundle, "calibrations")).length]).toEqual([[], 1]);
    expect((await check(bundle, NEVER_AGREED)).outcome).toBe("flag");
  });

  test("is not made by a dry run", async () => {
    const { bundle, dropped } = await run(some(9, NEVER_AGREED), { dryRun: true });
    expect([dropped, existsSync(join(bundle, "calibrations"))]).toEqual([["agreed"], false]);
  });

  test.each([
    [
      "damaged",
      (path) => edit(path, "dropped: true", "dropped: maybe"),
      /calibrations\/hinted.*questions\[1\].dropped/,
    ],
    ["newer", (path) => edit(path, "format: 1", "format: 2"), /reads format 1/],
    ["there twice", (path) => cpSync(path, path.replace(".yaml", " copy.yaml")), /for the same judge/],
  ])("that is %s stops the bundle from loading", async (_, spoil, problem) => {
    const { bundle, path } = await run(some(9, NEVER_AGREED));
    spoil(path);
    await expect(openGate({ bundle })).rejects.toThrow(problem);
  });
});

describe("the threshold", () => {
  // Right writes score 0.2 and up, and wrong ones 0.1, which the default threshold misses.
  const rightScore = (i) => 0.2 + i / 500;
  const labelled = (scoreOf = rightScore) => [
    ...times(90, (i) => episode(`t${i % 30}`, "right", { agreed: scoreOf(i) })),
    ...times(30, (i) => episode(`t${i}`, "wrong", { agreed: 0.1 })),
  ];

  test("is chosen on some tasks, reported on the others, applied, logged and decided again", async () => {
    const { bundle, threshold } = await run(labelled(), { falseFlagRate: 0.05 });
    expect(threshold).toMatchObject({
      chosenOn: { tasks: 20, rightWrites: 60 },
      heldOut: {
        tasks: 10,
        before: { wrong: { total: 10, flagged: 0 } },
        after: { wrong: { flagged: 10 }, right: { total: 30 } },
      },
    });
    const flagged = times(90, rightScore).filter((score) => score <= threshold.value).length;
    expect(flagged - threshold.heldOut.after.right.flagged).toBeLessThan(0.05 * 60);

    const records = [];
    const onDecision = (record) => records.push(JSON.parse(JSON.stringify(record)));
    for (const options of [{}, { threshold: 0.05 }, { calibration: false }, { judge: judgeOf("b") }])
      await check(bundle, { agreed: 0.1 }, { onDecision, ...options });
    const offline = await openGate({ bundle });
    expect(records.map(({ outcome }) => outcome)).toEqual(["flag", "pass", "pass", "pass"]);
    expect(records.map((record) => offline.redecide(record).outcome)).toEqual(["flag", "pass", "pass", "pass"]);
    expect(records.slice(0, 2)).toMatchObject([{ calibration: { threshold: threshold.value } }, { threshold: 0.05 }]);

    edit(join(bundle, "tools/refund_order.yaml"), "say yes to", "agree to");
    expect(idsOf(await check(bundle, { agreed: 0.1, wants_refund: 0.1 }))).toEqual(["judge:wants_refund"]);
  });

  test("owes nothing to the held-out tasks", async () => {
    const bundle = await loadBundle(exampleBundle, { verifyCode: async () => {} });
    const sampleOf = (task, probability) => {
      const answers = [{ id: "agreed", badIf: "no", probability }];
      return { task: `t${task}`, label: "right", tool: "refund_order", blamed: [], answers };
    };
    // One task after another gets scores that would move the threshold.
    const results = times(30, (odd) => {
      const samples = times(90, (i) => sampleOf(i % 30, i % 30 === odd ? 0.07 : 0.3));
      const { threshold } = chooseThreshold(bundle, samples, 0.05);
      return `${threshold.value} ${threshold.heldOut.after.right.flagged}`;
    });
    expect(new Set(results)).toEqual(new Set(["0.069 0", "0.29 3"]));
  });

  test("is refused for a rate that the labels cannot show; the default rate is then left undecided", async () => {
    await expect(run(labelled().slice(0, 40), { falseFlagRate: 0.01 })).rejects.toThrow("it takes 99 right writes");
    const { threshold, undecided } = await run(labelled().slice(0, 40));
    expect([threshold, undecided]).toEqual([null, [expect.stringContaining("it takes 49 right writes")]]);
  });
});

test("the checklist filter drops the steps that are open at over 5% of solved episodes' first hand-offs", async () => {
  const hints = (find, amount) => ({ resolved: 0.1, "step.find": find, "step.amount": amount });
  const episodes = [
    ...times(20, (i) => handoffEpisode(`t${i}`, true, hints(i < 2 ? 0.1 : 0.9, i < 1 ? 0.1 : 0.9))),
    ...times(5, (i) => handoffEpisode(`u${i}`, false, hints(0.1, 0.1))),
  ];
  const { bundle, calibration, undecided } = await run(episodes, { bundle: checklistBundle() });
  expect(calibration.steps).toMatchObject([
    { id: "find", handoffs: 20, open: 2, dropped: true },
    { id: "amount", open: 1, dropped: false },
  ]);
  expect(undecided[0]).toContain("The questions of refund_order");
  const [{ messages }, judge] = [episodes.at(-1), judgeOf()];
  const gate = await openGate({ bundle, judge });
  expect(idsOf(await gate.check({ messages: messages.slice(0, -1), proposal: messages.at(-1) }))).toEqual([
    "judge:amount",
  ]);
  expect(Object.keys(judge.asked[0].questions)).not.toContain("step.find");
});

test("a server's calibration holds until another model runs at its address", async () => {
  let hint = "";
  const { url } = await mockServer(({ body }) =>
    hint === "down"
      ? { status: 400, body: "" }
      : {
          body: hintedAnswers({ ...body, state: `${body.state} ${hint}` }),
        },
  );
  const { bundle } = await run(some(3, NEVER_AGREED), { judge: { url } });
  const seen = [];
  for (hint of ["probe_2~0.53", "probe_2~0.9"]) {
    const { outcome, notes } = await check(bundle, NEVER_AGREED, { judge: { url } });
    const { summary } = await replay({ episodes: [episodeFile(some(0))], bundle, judge: { url }, answers: false });
    seen.push([outcome, notes.join().includes("no calibration"), summary.isCalibrated]);
  }
  expect(seen).toEqual([
    ["pass", false, true],
    ["flag", true, false],
  ]);

  const records = [];
  await check(bundle, NEVER_AGREED, { judge: { url }, onDecision: (record) => records.push(record) });
  edit(join(bundle, "bundle.yaml"), /^/, "# Edited since.\n");
  expect((await openGate({ bundle })).redecide(records[0]).outcome).toBe("flag");
  hint = "down";
  await expect(openGate({ bundle, judge: { url } })).rejects.toThrow("Start that server first");
});
