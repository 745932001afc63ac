import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { replay } from "../../src/evaluation/index.js";
import { editedBundle, exampleBundle, scratchFile, scratchFolder } from "../gate/fixtures.js";
import { mockServer } from "../judge/remote-mocks.js";
import { episode, episodeFile, hintedAnswers, hintedJudge, times } from "./replay-fixtures.js";

const EPISODES = times(4, (i) => episode(`t${i}`, "wrong", { agreed: 0.04 * (i + 1) }));

function setUp() {
  const [answers, episodes] = [scratchFolder(), [episodeFile(EPISODES)]];
  const run = async ({ judge = hintedJudge({ sha256: "a" }), ...options } = {}) => {
    const { summary } = await replay({ episodes, bundle: exampleBundle, judge, answers, ...options });
    return { ...summary, asked: judge.asked };
  };
  return { run, file: () => join(answers, readdirSync(answers)[0]) };
}

const editedTool = (from, to) => editedBundle({ "tools/refund_order.yaml": (text) => text.replace(from, to) });

test("a changed threshold or rule is decided again without the judge", async () => {
  const { run } = setUp();
  const runs = [await run(), await run({ threshold: 0.12 }), await run({ bundle: editedTool("and agreed ", "") })];
  expect(runs.map(({ asked, writes }) => [asked.length, writes.wrong.flagged])).toEqual([
    [4, 1],
    [0, 3],
    [0, 0],
  ]);
});

test("only a changed question is asked, and its time does not pass for a whole check's", async () => {
  const { run } = setUp();
  await run();
  const { asked, latency } = await run({ bundle: editedTool("say yes to", "agree to") });
  expect([asked.map(({ questions }) => Object.keys(questions)), latency]).toEqual([Array(4).fill(["agreed"]), null]);
});

test("a stored answer brings the time that it took", async () => {
  const { run, file } = setUp();
  await run({ concurrency: 1 });
  writeFileSync(file(), readFileSync(file(), "utf8").replace(/"ms":[\d.]+/g, '"ms":90000'));
  const { latency } = await run();
  expect(latency).toMatchObject({ count: 4, stored: 4, atOnce: 1 });
  expect(latency.median).toBeGreaterThanOrEqual(90_000);
});

test("a replay resumes after a torn line, and passes over another version's", async () => {
  const { run, file } = setUp();
  const first = await run();
  writeFileSync(file(), readFileSync(file(), "utf8").replace('"version":1', '"version":2').slice(0, -20));
  const [second, third] = [await run(), await run()];
  expect([second.asked.length, third.asked.length, third.rates]).toEqual([2, 0, first.rates]);
});

test("the file is its owner's alone, and holds no text", async () => {
  const { run, file } = setUp();
  await run();
  expect(statSync(file()).mode & 0o077).toBe(0);
  const words = readFileSync(file(), "utf8").replace(/"[\da-f]{32}"/g, "");
  expect(new Set(words.match(/[a-z]+/gi))).toEqual(new Set(["version", "state", "answers", "ms", "atOnce"]));
});

test.each([
  ["another model", () => ({ judge: hintedJudge({ sha256: "b" }) })],
  ["answers: false", () => ({ answers: false })],
  ["forgetAnswers", () => ({ forgetAnswers: true })],
  ["another day", () => ({ now: "2026-03-13" })],
])("%s asks again", async (_, options) => {
  const { run } = setUp();
  await run();
  expect((await run(options())).asked).toHaveLength(4);
});

test("nothing is kept of a judge that cannot be told from another, or of an answer that is none", async () => {
  const { run } = setUp();
  await run({ judge: hintedJudge() });
  const failed = await run({ judge: { ...hintedJudge({ sha256: "a" }), ask: async () => ({ answers: {} }) } });
  expect([failed.errors, (await run({ judge: hintedJudge() })).asked.length, (await run()).asked.length]).toEqual([
    4, 4, 4,
  ]);
});

test("a server's answers last while it is down, and not once another model runs there", async () => {
  let hint = "";
  const { url } = await mockServer(({ body }) =>
    hint === "down" ? { status: 400, body: "" } : { body: hintedAnswers({ ...body, state: `${body.state} ${hint}` }) },
  );
  const { run } = setUp();
  const seen = [];
  for (hint of ["", "probe_0~0.52", "down", "probe_0~0.9 agreed~0", "probe_0~0.9"]) {
    const { requests, writes } = await run({ judge: { url } });
    seen.push(`${requests.asked} asked, ${writes.wrong.flagged} caught`);
  }
  expect(seen).toEqual([
    "4 asked, 1 caught",
    "0 asked, 1 caught",
    "0 asked, 1 caught",
    "4 asked, 4 caught",
    "0 asked, 4 caught",
  ]);
});

test("a folder that is a file is named", async () => {
  await expect(setUp().run({ answers: scratchFile("") })).rejects.toThrow("cannot read the stored answers in");
});
