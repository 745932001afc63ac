import { choice, noul, score, TypeSafeClient } from "@typesafe-ai/sdk";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { openNativeJudge } from "../../src/judge/native-judge.js";
import { openai } from "../adapters/fetch-chat-driver.js";
import { scriptedJudge } from "../gate/fixtures.js";
import { tinyKev } from "../models/fixtures.js";
import { startProvider } from "./provider.js";
import { serve, spawnServer } from "./setup.js";

const model = await tinyKev();
const judge = await openNativeJudge({ model, diskCache: false });
afterAll(() => judge.close());

const request = {
  state: { note: "The lamp arrived broken." },
  questions: {
    refund: noul("Does the customer want a refund?"),
    team: choice("Who should take it?", { returns: "damaged goods", sales: null }),
    urgency: score("How urgent is it?", ["can wait", "today"]),
  },
};

test("with only --model, TypeSafe's SDK gets the judge's answers", async () => {
  const { url } = await spawnServer(["--model", model], { KEVGATE_API_KEY: "own-key" });
  const client = new TypeSafeClient({ baseURL: url, apiKey: "own-key" });
  const { data, requestId } = await client.systemOne(request).withResponse();
  const { answers, usage } = await judge.ask(request);
  expect(data).toEqual({ model: "jev-latest", answers, usage, latency_ms: expect.any(Number) });
  expect(requestId).toMatch(/^\w{32}$/);
  expect(await client.models.list()).toMatchObject([
    { name: "kev-latest", description: expect.stringContaining("random weights") },
    { name: "jev-latest" },
  ]);

  const many = Object.fromEntries(Array.from({ length: 1025 }, (_, n) => [`q${n}`, noul("Is it?")]));
  const refused = { status: 422, message: expect.stringContaining("1 to 1024 questions") };
  await expect(client.systemOne({ ...request, questions: many })).rejects.toMatchObject(refused);
  await expect(new TypeSafeClient({ baseURL: url, apiKey: "other" }).models.list()).rejects.toMatchObject({
    status: 401,
  });
});

test("keeps the spelling of numbers, adds date facts on request, and refuses as Kev does", async () => {
  const lent = { info: judge.info, ask: (...args) => judge.ask(...args) };
  const { send } = await serve({ judge: lent, gate: { bundle: undefined }, dateFacts: true });
  const ask = (state) => send("/v1/systemone", `{"state": ${state}, "questions": {"q": {"type": "noul"}}}`);
  const tokens = async (state) => (await ask(state)).json().usage.input_tokens;
  expect(await tokens("1.0")).toBe((await tokens("1")) + 2);
  expect(await tokens('"2026-07-04 2026-07-05"')).toBeGreaterThan(await tokens('"2026-07-04 2026-07-04"'));
  for (const body of ["{", "[]", '{"questions": {"q": {"type": "noul"}}}', '{"state": 1, "questions": {}}']) {
    const { status, json } = await send("/v1/systemone", body);
    expect([status, json().detail]).toEqual([422, expect.any(String)]);
  }
});

test("beside a provider, each SDK gets its own list of models", async () => {
  const provider = await startProvider();
  onTestFinished(() => provider.close());
  const { url, send } = await serve({ judge: scriptedJudge(), gate: { bundle: undefined }, upstream: provider.url });
  expect(await new TypeSafeClient({ baseURL: url, apiKey: "any" }).models.list()).toHaveLength(2);
  expect([(await send("/v1/models")).json().models.length, provider.seen]).toEqual([2, []]);
  await openai({ baseURL: `${url}/v1` }).models.list();
  expect(provider.seen).toMatchObject([{ url: "/models" }]);
});

test("without a judge, says so", async () => {
  const { status, text } = await (await serve({ gate: { bundle: undefined } })).send("/v1/systemone", request);
  expect([status, text]).toEqual([404, expect.stringContaining("without a judge")]);
});
