import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { percent } from "../../src/evaluation/figures.js";
import { checkOf } from "../../src/evaluation/replay/rows.js";
import { blocksOf, overviewOf } from "../../src/evaluation/report/contents.js";
import { rulingAt } from "../../src/evaluation/report/data.js";
import { judgeStatement } from "../../src/evaluation/report/judge-statement.js";
import { writeReport } from "../../src/evaluation/report/report.js";
import { once } from "../../src/once.js";
import { kevgate } from "../cli/kevgate.js";
import { exampleBundle, repoPath, scratchFolder } from "../gate/fixtures.js";
import { codeOnly, judged, noisyJudge, replayed } from "./fixtures.js";

describe("the slider's stops", () => {
  const counts = (checks) => checks.map(({ id, rates }) => [id, Object.values(rates).map(({ flagged }) => flagged)]);

  const overview = once(async () => overviewOf(await judged()));

  test.each([0.001, 0.1, 0.3, 0.5])("the stop at %s has what a replay at that threshold gives", async (threshold) => {
    const { stops, rows } = await overview();
    const { summary, episodes } = await replayed({ judge: noisyJudge, threshold });
    const stop = stops.findIndex((each) => each.threshold === threshold);
    const { rates, controls, addedByJudge, tools } = summary;
    expect(stops[stop]).toMatchObject({ rates, controls, addedByJudge, tools });
    expect(counts(stops[stop].questions)).toEqual(counts(summary.questions));
    expect(rows.map((row) => rulingAt(row, stop))).toMatchObject(
      episodes
        .flatMap(({ decisions }) => decisions)
        .map(({ verdict: { outcome, findings } }) => ({ outcome, checks: findings.map(checkOf) })),
    );
  });

  test.each([0, 0.123, 0.9])("a replay's own threshold of %s is one of them", async (threshold) => {
    const { stops, ownStop } = overviewOf(await replayed({ judge: noisyJudge, threshold }));
    const thresholds = stops.map((stop) => stop.threshold);
    expect(thresholds[ownStop]).toBe(threshold);
    expect(thresholds).toEqual(thresholds.toSorted((a, b) => a - b));
  });

  test("there is one without a judge", async () => {
    expect(overviewOf(await codeOnly()).stops).toHaveLength(1);
  });
});

test("a conversation is stored once, however many decisions it has", async () => {
  const result = await codeOnly();
  const { rows, stops } = overviewOf(result);
  const stored = JSON.stringify([rows, ...blocksOf(result, stops)]);
  expect(rows.filter(({ task }) => task === "two-orders")).toHaveLength(2);
  expect(stored.split("Our trip is off.")).toHaveLength(2);
});

test.each([
  [undefined, false, "No judge was used"],
  [{ model: "kev-4b", validatedContext: 8192 }, true, "The judge was Kev (kev-4b)"],
  [{ model: "kev-4b (random weights)", validatedContext: 8192 }, false, "That is not Kev"],
  [{ model: "tuned.gguf", validatedContext: 8192 }, false, "not compared with a published Kev"],
  [{ model: "SmolLM2-360M-Instruct-Q8_0.gguf" }, false, "not known to be Kev"],
  [{ model: "kev-4b" }, false, "not known to be Kev"],
])("the statement on the judge %j", (judge, isKev, words) => {
  expect(judgeStatement({ judge })).toEqual({ isKev, statement: expect.stringContaining(words) });
});

test("no share is rounded to none or to all", () => {
  expect([0, 0.0004, 0.005, 0.561, 0.9996, 1].map((share) => percent(share))).toEqual([
    "0%",
    "<0.1%",
    "0.5%",
    "56%",
    ">99.9%",
    "100%",
  ]);
});

describe("the file", () => {
  test("replay --report writes it, for its owner alone, with the libraries' licences", async () => {
    const path = join(scratchFolder(), "report.html");
    const episodes = repoPath("examples/returns/episodes.jsonl");
    const { status } = await kevgate("replay", episodes, "--bundle", exampleBundle, "--no-judge", "--report", path);
    expect(status).toBe(0);
    expect(statSync(path).mode & 0o077).toBe(0);
    expect(readFileSync(path, "utf8")).toMatch(/Apache ECharts\nCopyright.*== preact ==.*MIT/s);
  });

  test("a replay that kept no conversations is refused", async () => {
    const path = join(scratchFolder(), "report.html");
    await expect(writeReport(path, await replayed({ keepEpisodes: false }))).rejects.toThrow("keepEpisodes");
    expect(existsSync(path)).toBe(false);
  });

  test("a path that cannot be written is named", async () => {
    const folder = scratchFolder();
    await expect(writeReport(folder, await codeOnly())).rejects.toThrow(`cannot write ${folder}`);
  });
});
