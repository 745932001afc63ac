import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { share } from "../../src/cli/option-values.js";
import { episode, episodeFile, hintedAnswers, times } from "../evaluation/replay-fixtures.js";
import { editedBundle, exampleBundle, scratchFolder } from "../gate/fixtures.js";
import { mockServer } from "../judge/remote-mocks.js";
import { tinyKev } from "../models/fixtures.js";
import { kevgate } from "./kevgate.js";

const model = await tinyKev();
const WRONG = [episode("a", "wrong", {}, { amount: 240 }), episode("b", "wrong", { agreed: 0.1 })];
const replay = (episodes, ...flags) => kevgate("replay", episodeFile(episodes), "--bundle", exampleBundle, ...flags);
const hintedServer = () => mockServer(({ body }) => ({ body: hintedAnswers(body) }));

describe("limits", () => {
  test.each([
    [["--min-caught", "50%"], 0, "Limit met: wrong writes caught at least 50%. It is 50%."],
    [["--min-caught", "0.51"], 1, "Limit BROKEN"],
    [["--max-false-flags", "100%"], 3, "That needs a write labelled right."],
  ])("%s is status %i", async (flags, status, text) => {
    expect(await replay(WRONG, "--no-judge", ...flags)).toMatchObject({
      status,
      stdout: expect.stringContaining(text),
    });
  });

  test("a share is a percentage or a fraction, and never a number that could be either", () => {
    expect(["57%", "0.7 %", ".5", "0", "100%"].map(share)).toEqual([0.57, 0.007, 0.5, 0, 1]);
    for (const text of ["1", "55", "101%", "", "0,5", "-1%"]) expect(() => share(text)).toThrow("such as 5%");
  });
});

test("the text has the controls, the reasons and a comparison, and each server gets only its own key", async () => {
  vi.stubEnv("KEVGATE_JUDGE_KEY", "first-key");
  onTestFinished(() => void vi.unstubAllEnvs());
  const [first, second] = [await hintedServer(), await hintedServer()];
  const judges = ["--judge-url", first.url, "--against-judge-url", second.url, "--against-threshold", "0.1"];
  const { status, stdout } = await replay(WRONG, ...judges, "--min-agreement", "90%");
  expect(stdout).toMatch(/Whole gate +1\/2 50% .*\nCode only +1\/2 .*\nJudge only +0\/2 .*\nRandom flags +1\/2/);
  expect(stdout).toMatch(/code: wrong_amount +refund_order +1\/2/);
  expect(stdout).toMatch(/runs.jsonl:2 .*only the second flags it, for judge:agreed/);
  expect([status, ...[first, second].map(({ calls }) => calls[0].headers.authorization)]).toEqual([
    1,
    "Bearer first-key",
    undefined,
  ]);
});

test("a second replay does not load the model, and resumes where the first stopped", async () => {
  const flags = ["--model", model, "--answers", scratchFolder(), "--json"];
  const runs = [];
  for (const more of [["--limit", "1"], [], ["--threshold", "0.99"]]) runs.push(await replay(WRONG, ...flags, ...more));
  expect(runs.map(({ stdout, stderr }) => [JSON.parse(stdout).requests, stderr.includes("Judge:")])).toEqual([
    [{ asked: 1, stored: 0 }, true],
    [{ asked: 1, stored: 1 }, true],
    [{ asked: 0, stored: 2 }, false],
  ]);
  const [, second, third] = runs.map(({ stdout }) => JSON.parse(stdout));
  expect(third).toMatchObject({ tokens: second.tokens, judge: second.judge, latency: { stored: 2 } });
  expect(third.controls.judgeOnly.wrong.flagged).toBe(2);
});

test("a report is written, but never over an input", async () => {
  const [report, file] = [join(scratchFolder(), "new", "report.html"), episodeFile(WRONG)];
  const flags = [file, "--bundle", exampleBundle, "--no-judge", "--report"];
  const [written, refused] = [await kevgate("replay", ...flags, report), await kevgate("replay", ...flags, file)];
  expect([written.status, existsSync(report)]).toEqual([0, true]);
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining("the command's other files")]);
  expect(readFileSync(file, "utf8")).toMatch(/^{"taskId"/);
});

describe("calibrate", () => {
  const episodes = times(20, (i) => episode(`t${i}`, undefined, { agreed: 0, wants_refund: 0 }));

  test("says what it dropped and what that leaves unenforced, and a replay with that server applies it", async () => {
    const { url, calls } = await hintedServer();
    const flags = [
      episodeFile(episodes),
      "--bundle",
      editedBundle({}),
      "--judge-url",
      url,
      "--answers",
      scratchFolder(),
    ];
    const { status, stdout } = await kevgate("calibrate", ...flags);
    expect([status, stdout]).toEqual([0, expect.stringMatching(/agreed flagged 20 of 20.*\n {2}10: .*Stored in/s)]);
    const asked = calls.length;
    const summary = JSON.parse((await kevgate("replay", ...flags, "--json")).stdout);
    expect(summary).toMatchObject({ isCalibrated: true, writes: { unlabelled: { total: 20, flagged: 0 } } });
    expect([calls.length, summary.notes]).toEqual([asked + 1, [expect.stringContaining("--forget-answers")]]);
  });

  test("knows a model by its file", async () => {
    const flags = ["--bundle", editedBundle({}), "--model", model, "--json"];
    const { calibration } = JSON.parse((await kevgate("calibrate", episodeFile(episodes), ...flags)).stdout);
    const { stdout } = await kevgate(
      "check",
      episodeFile([{ ...WRONG[0], messages: WRONG[0].messages.slice(0, -1) }]),
      ...flags,
    );
    expect([calibration.judge.sha256, JSON.parse(stdout).notes]).toEqual([expect.stringMatching(/^[\da-f]{64}$/), []]);
  });

  test.each([
    [["--bundle", exampleBundle, "--no-judge"], "needs a judge"],
    [["--model", model], "needs a bundle"],
    [["--bundle", exampleBundle, "--model", model, "--limit", "2"], "too few calls"],
  ])("refuses with status 2: case %#", async (flags, reason) => {
    expect(await kevgate("calibrate", episodeFile(episodes), ...flags)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(reason),
    });
  });
});
