import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { METRICS } from "../../src/evaluation/score/metrics.js";
import { score } from "../../src/evaluation/score/score.js";
import { kevgate } from "../cli/kevgate.js";
import { scratchFile } from "../gate/fixtures.js";
import { folderOf, jsonFile, jsonLines } from "./reader-fixtures.js";

const TRIALS = {
  1: { reward_info: { reward: 1 } },
  0: { reward_info: { reward: 0.5 } },
  "?": { reward_info: null },
  x: { reward_info: { reward: 0 }, termination_reason: "infrastructure_error" },
};

/** Each task is a text with a letter of `TRIALS` for each trial. */
const tau2 = (tasks, domain_name = "shop", git_commit = "0123456789abcdef") =>
  jsonFile({
    info: { git_commit, environment_info: { domain_name } },
    simulations: tasks.flatMap((trials, task_id) => [...trials].map((trial) => ({ task_id, ...TRIALS[trial] }))),
  });
const near = (figures) => Object.fromEntries(figures.map((figure, index) => [index + 1, expect.closeTo(figure, 9)]));

test("the metrics are the shares of all choices of k trials", async () => {
  const property = fc.property(fc.array(fc.boolean(), { minLength: 1, maxLength: 7 }), fc.nat(), (outcomes, pick) => {
    const k = 1 + (pick % outcomes.length);
    const subsets = Array.from({ length: 2 ** outcomes.length }, (_, bits) =>
      outcomes.filter((_, i) => bits & (1 << i)),
    );
    const choices = subsets.filter((subset) => subset.length === k);
    const task = { trials: outcomes.length, solved: outcomes.filter(Boolean).length };
    expect(METRICS.passAt(task, k)).toBeCloseTo(
      choices.filter((each) => each.includes(true)).length / choices.length,
      9,
    );
    expect(METRICS.passHat(task, k)).toBeCloseTo(
      choices.filter((each) => each.every(Boolean)).length / choices.length,
      9,
    );
  });
  await fc.assert(property, { seed: 1 });
});

test("trials that never ran are left out, those without a reward fail, and k stops at the fewest", async () => {
  const file = tau2(["11x", "1?0", "xxx"]);
  const { runs, notes } = await score([file]);
  expect(runs).toMatchObject([{ tasks: 2, trials: 5, k: 2, neverRan: 4, unrewarded: 1, tasksLeftOut: 1 }]);
  expect([runs[0].passAt, runs[0].passHat]).toEqual([near([2 / 3, 5 / 6]), near([2 / 3, 1 / 2])]);
  expect(notes).toHaveLength(4);
  expect((await score([file], { k: 3 })).runs).toMatchObject([{ tasks: 1, passAt: { 3: 1 }, tasksLeftOut: 2 }]);
  await expect(score([file], { k: 4 })).rejects.toThrow("no task with 4 or more trials");
});

test("a difference is paired over the shared tasks", async () => {
  const tasks = (improved) => Array.from({ length: 100 }, (_, task) => (task < 50 + improved ? "1" : "0"));
  const { comparisons, notes } = await score([tau2([...tasks(0), "1"]), tau2(tasks(10), "shop", "other")]);
  expect(comparisons).toMatchObject([{ tasks: 100, onlyInBaseline: 1, onlyInRun: 0 }]);
  const { value, interval } = comparisons[0].passHat[1];
  // The binomial's own quantiles are 0.05 and 0.16. Unpaired, the interval would hold zero.
  expect([value, interval.low, interval.high]).toEqual([0.1, expect.closeTo(0.05, 1), expect.closeTo(0.16, 1)]);
  expect(notes.join()).toMatch(/over the 100 tasks.*different versions/);
});

test("the same id in two domains is two tasks", async () => {
  const files = [tau2(["1"], "air"), tau2(["0"], "sea")];
  expect((await score(files)).comparisons).toEqual([]);
  expect((await score([{ name: "all", files: [...files, files[0]] }])).runs).toMatchObject([{ tasks: 2, trials: 2 }]);
});

test("episodes are scored too, and a file without rewards is refused", async () => {
  const episodes = scratchFile(jsonLines([1, 0].map((reward) => ({ taskId: "a", reward, messages: [] }))));
  expect((await score([episodes])).runs[0].passAt).toEqual(near([0.5, 1]));
  await expect(score([tau2(["??"])])).rejects.toThrow("no trial that ran and has a reward");
});

test("a missing file is named with the cause", () => expect(score(["nowhere.json"])).rejects.toThrow("ENOENT"));

describe("BFCL", () => {
  const sheet = (total_count, ...failed) =>
    jsonLines([
      { correct_count: total_count - failed.length, total_count },
      ...failed.map((id) => ({ id: `t_${id}`, valid: false })),
    ]);
  const answers = (...ids) => jsonLines(ids.map((id) => ({ id: `t_${id}`, result: [] })));
  const folder = () =>
    folderOf({
      a: sheet(4, 10, 20),
      b: sheet(4, 20, 30),
      perfect: sheet(4),
      headless: sheet(4, 10).slice(1),
      short: sheet(3, 10),
      cut: sheet(4, 10, 20).slice(0, -5),
      "alone_result.json": answers(1),
      "1/t_score.json": sheet(2, 1),
      "1/t_result.json": answers(1, 2),
      "2/t_score.json": sheet(3, 3),
      "2/t_result.json": answers(1, 3, 4),
    });
  const pooled = (...names) => score([{ name: "run", files: names.map(folder()) }]);

  test("a file for each trial makes a run", async () => {
    const [run] = (await pooled("a", "b", "perfect")).runs;
    expect([run.tasks, run.passAt[3], run.passHat[3]]).toEqual([4, 1, 0.25]);
    expect(run.passHat[1]).toBeCloseTo(8 / 12, 9);
  });

  test("result files tell which tasks passed", async () => {
    const { comparisons } = await score(["1/t_score.json", "2/t_result.json"].map(folder()));
    expect(comparisons).toMatchObject([{ tasks: 1, onlyInBaseline: 1, onlyInRun: 2, passHat: { 1: { value: 1 } } }]);
  });

  test.each([
    [["a", "short"], "cover different tasks"],
    [["cut"], "counts 2 failures and names 1"],
    [["headless"], "must begin with its counts"],
    [["alone_result.json"], "give the score file"],
  ])("%j is refused", (names, message) => expect(pooled(...names)).rejects.toThrow(message));
});

describe("the command", () => {
  test("prints a table, with the version", async () => {
    const { status, stdout } = await kevgate(
      "score",
      "--baseline",
      tau2(["1", "0"]),
      tau2(["0", "0"]),
      "--run",
      tau2(["11", "10"]),
    );
    expect(status).toBe(0);
    expect(stdout).toMatch(/^run +tasks +trials +pass@2 +pass\^2 +pass\^1\nbaseline +2 +4 +50\.0 +0\.0 +25\.0\n/);
    expect(stdout).toMatch(/difference +2 +\+50\.0 +\+50\.0 +\+50\.0\n.*run: tau2 commit 0123456789ab; shop/s);
  });

  test("scores what came before a cut, names the place, and exits with 2", async () => {
    const cut = scratchFile(readFileSync(tau2(["1", "0"]), "utf8").slice(0, -30));
    const { status, stdout, stderr } = await kevgate("score", cut, "--json");
    expect([status, JSON.parse(stdout).runs[0].passHat]).toEqual([2, { 1: 1 }]);
    expect(stderr).toContain(":simulations[1]: not valid JSON");
  });
});
