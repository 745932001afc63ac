import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { fitModel } from "../../src/judge/llama/fit.js";
import { kevContextBytes } from "../../src/judge/llama/memory.js";
import { inspectModelFile } from "../../src/judge/llama/model-kind.js";
import { llamaRuntime } from "../../src/judge/llama/runtime.js";
import { fitCatalogue } from "../../src/judge/self-test/catalogue-fit.js";
import { ARITHMETIC_TOLERANCE, distanceFromReference } from "../../src/judge/self-test/known-answers.js";
import { askObviousQuestions } from "../../src/judge/self-test/obvious-questions.js";
import { kevShapes } from "../../src/models/kev-shapes.js";
import { kevgate } from "../models/command.js";
import { tinyKev } from "../models/fixtures.js";
import { emptyCache } from "../models/mock-hub.js";
import { peerProgram, startPeer } from "../peer.js";
import { testJudge } from "./helpers.js";
import { testRemoteJudge } from "./remote-mocks.js";

const model = await tinyKev();
let cache;
beforeEach(() => {
  cache = emptyCache();
});

test("random weights pass the arithmetic and fail the obvious questions", async () => {
  const { status, stdout } = await kevgate("doctor", "--json", "--model", model);
  expect([status, JSON.parse(stdout)]).toMatchObject([
    1,
    {
      status: "failed",
      sandbox: { status: "ok" },
      backend: { status: "ok" },
      arithmetic: { status: "ok" },
      questions: { status: "failed", detail: expect.stringContaining("(random weights)") },
    },
  ]);
});

test("with no addon and no model, it says what fits and how to get both", async () => {
  vi.stubEnv("KEVGATE_ADDON", join(cache, "absent.node"));
  const { status, stdout } = await kevgate("doctor");
  expect(status).toBe(3);
  expect(stdout).toMatch(/^kev-0.8b +Q8_0 +1.\d GB +yes/m);
  expect(stdout).toMatch(/^backend +untested +cannot load the native addon/m);
  expect(stdout).toMatch(/^questions +untested +no model is on disk.*kevgate models pull kev-.*models import FILE/m);
});

test("a judge that reads passes the obvious questions, and one that does not fails", async () => {
  const passes = async (answer) => {
    const ask = async ({ state, questions }) => ({
      answers: Object.fromEntries(Object.keys(questions).map((text) => [text, { noul: answer(state, text) }])),
    });
    return (await askObviousQuestions({ ask })).passed;
  };
  const keyword = (text) => text.match(/(\w+)( today)?\?/)[1];
  expect(await passes((state, text) => (state.includes(keyword(text)) ? 0.4 : 0.1))).toBe(true);
  for (const always of [0, 0.5, 1, Number.NaN]) expect(await passes(() => always)).toBe(false);
});

test("other weights, as a wrong kernel would be, are far from the known answers", async () => {
  const judge = await testJudge({ model: await tinyKev({ seed: 1 }) });
  expect(await distanceFromReference(judge)).toBeGreaterThan(4 * ARITHMETIC_TOLERANCE);
});

test.skipIf(!peerProgram)("llama-server gives the known answers too", async () => {
  const judge = await testRemoteJudge({ url: await startPeer(model) });
  expect(await distanceFromReference(judge)).toBeLessThan(0.005);
});

test.each([
  [1, null],
  [4, "kev-0.8b"],
  [5, "kev-4b-q4_k_m"],
  [8, "kev-4b"],
  [80, "kev-4b"],
])("with %i GB it recommends %s", (gigabytes, id) => {
  expect(fitCatalogue("cpu", gigabytes * 1e9).recommended).toBe(id);
});

test("the estimate from a shape is the one that loading makes from a file", async () => {
  const runtime = await llamaRuntime();
  const file = await inspectModelFile(model, runtime.addon);
  const [short, long] = await Promise.all(
    [8192, 32_768].map((contextTokens) => fitModel("tiny", file, runtime, { contextTokens })),
  );
  const estimate = ({ settings }) => kevContextBytes(kevShapes.tiny, settings);
  expect((estimate(long) - estimate(short)) / (long.bytes - short.bytes)).toBeCloseTo(1, 0.5);
});
