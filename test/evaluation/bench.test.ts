import { expect, test, vi } from "vitest";
import { bench } from "../../src/evaluation/bench/bench.js";
import { testJudge } from "../judge/helpers.js";
import { tinyKev } from "../models/fixtures.js";

test("the judge's work just after read-ahead is not taken off a check's overhead", async () => {
  const judge = await testJudge({ model: await tinyKev(), contextTokens: 8192 });
  const stats = { ...judge.stats };
  vi.spyOn(judge, "stats", "get").mockImplementation(() => ({ ...stats }));
  vi.spyOn(judge, "ask").mockImplementation(async ({ questions }) => ({
    answers: Object.fromEntries(Object.keys(questions).map((id) => [id, { type: "noul", noul: 0.5 }])),
  }));
  vi.spyOn(judge, "prefetch").mockImplementationOnce(async () => void setTimeout(() => (stats.modelMs += 1e6)));
  const shapes = [{ stateTokens: 3000, newTokens: 300, questions: 2 }];
  const [row] = await bench(judge, { shapes, scenarios: ["read-ahead"], concurrency: [], runs: 1 });
  expect(stats.modelMs).toBe(1e6);
  expect(row.overheadMs).toBeGreaterThan(0);
});
