import { expect, test } from "vitest";
import { parseExactJson } from "../../src/judge/json.js";
import { mockJudge, systemoneModel, YES_OR_NO } from "./remote-mocks.js";

const request = {
  state: "s",
  questions: {
    n: { type: "noul" },
    c: { type: "choice", criteria: { keep: null, swap: null } },
    s: { type: "score", criteria: ["low", { level: "high" }] },
  },
};
const n = { type: "noul", noul: 0.123456 };
const c = { type: "choice", choice: "swap", confidence: 0.5, probabilities: { swap: 0.75, keep: 0.25 } };
const s = { type: "score", score: 0.9, confidence: 0.8, probabilities: { 0: 0.1, 1: 0.9 } };

test("keeps the server's figures, gives the legend as text, and drops what was not asked", async () => {
  const usage = { input_tokens: 7, output_tokens: 0 };
  const answers = { n, c, s: { ...s, legend: { 0: "low", 1: { level: "high" } } }, extra: n };
  const { judge } = await mockJudge(() => ({ body: { model: "theirs", usage, answers } }));
  expect(await judge.ask(request)).toEqual({
    model: "theirs",
    usage,
    answers: { n, c, s: { ...s, legend: { 0: "low", 1: "level: high" } } },
    latency_ms: expect.any(Number),
  });
});

test.each([
  [{ n: undefined }, "question n is missing"],
  [{ n: c }, "question n is invalid: type"],
  [{ n: null }, "question n is invalid"],
  ...[1.5, -0.1, null, "0.5"].map((noul) => [{ n: { ...n, noul } }, "question n is invalid: noul"]),
  [{ c: { ...c, choice: "drop" } }, "unknown option"],
  [{ c: { ...c, probabilities: { swap: 1 } } }, "other options"],
  [{ c: { ...c, probabilities: { swap: 0.75, drop: 0.25 } } }, "other options"],
  [{ c: { ...c, probabilities: { swap: 1.5, keep: -0.5 } } }, "question c is invalid: probabilities"],
  [{ c: { ...c, probabilities: { swap: 0.9, keep: 0.9 } } }, "do not sum to 1"],
  [{ s: { ...s, score: 2 } }, "outside its levels"],
])("refuses the answers %j", async (wrong, message) => {
  const { judge } = await mockJudge(() => ({ body: { answers: { n, c, s, ...wrong } } }));
  await expect(judge.ask(request)).rejects.toThrow(message);
});

test.each([{}, { answers: [] }, null])("refuses the response %j", async (body) => {
  const { judge } = await mockJudge(() => ({ body }));
  await expect(judge.ask(request)).rejects.toThrow("the response has no answers");
});

test("sends numbers as spelled and options in order", async () => {
  const text =
    '{"state":{"total":1.0},"questions":{"q":{"type":"choice","criteria":{"2":null,"1":null,"__proto__":null}}}}';
  const { judge, calls } = await mockJudge(systemoneModel);
  const { answers } = await judge.ask(parseExactJson(text));
  expect(calls[0].raw).toBe(text);
  expect(Object.keys(answers.q.probabilities)).toEqual(["1", "2", "__proto__"]);
});

test("the judge's model goes before the request's", async () => {
  for (const [model, sent] of [
    ["ours", "ours"],
    [undefined, "asked"],
  ]) {
    const { judge, calls } = await mockJudge(systemoneModel, { model });
    await judge.ask({ ...YES_OR_NO, model: "asked" });
    expect(calls[0].body.model).toBe(sent);
  }
});
