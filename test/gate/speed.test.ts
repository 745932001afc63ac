// What makes a check fast, counted in tokens and calls. Times belong to `kevgate bench`.
import { expect, test, vi } from "vitest";
import { testJudge } from "../judge/helpers.js";
import { tinyKev } from "../models/fixtures.js";
import { messages, now, openGate, propose, refund, scriptedJudge } from "./fixtures.js";

test("after read-ahead, and for a revised proposal, the judge reads the call and its questions only", async () => {
  const judge = await testJudge({ model: await tinyKev() });
  const gate = await openGate({ judge });
  const cost = async (work) => {
    const before = judge.stats.tokensRead;
    await work();
    return judge.stats.tokensRead - before;
  };
  const check = (amount, time = now) =>
    cost(() => gate.check({ messages, proposal: propose(refund(amount)), now: time }));
  const whole = await check(240);
  const revised = await check(204, new Date(Date.parse(now) + 3_600_000).toISOString());
  await judge.clearCache();
  const ahead = await cost(() => gate.prefetch({ messages, now }));
  expect(ahead).toBeGreaterThan(500);
  expect(await check(240)).toBe(whole - ahead);
  expect(revised).toBe(whole - ahead);
});

test("prefetch never rejects", async () => {
  const judge = { ...scriptedJudge(), prefetch: vi.fn().mockRejectedValue(new Error("down")) };
  const gate = await openGate({ judge });
  for (const request of [{ messages, now }, { messages: 3 }, { messages, now: "soon" }, undefined]) {
    await expect(gate.prefetch(request)).resolves.toBeUndefined();
  }
  expect(judge.prefetch).toHaveBeenCalledOnce();
  await expect((await openGate()).prefetch({ messages })).resolves.toBeUndefined();
});

test("skipJudgeWhenFlagged spares the judge only what code has flagged", async () => {
  const judge = scriptedJudge();
  const gate = await openGate({ judge, skipJudgeWhenFlagged: true });
  expect((await gate.check({ messages, proposal: propose(refund(240)), now })).outcome).toBe("flag");
  expect(judge.asked).toHaveLength(0);
  expect((await gate.check({ messages, proposal: propose(refund(204)), now })).outcome).toBe("pass");
  expect(judge.asked).toHaveLength(1);
});

test("a judge that misses its deadline gives an error, and is told to stop", async () => {
  const ask = vi.fn(() => new Promise(() => {}));
  const gate = await openGate({ judge: { ask }, judgeTimeoutMs: 5 });
  const { outcome, findings } = await gate.check({ messages, proposal: propose(refund(204)), now });
  expect([outcome, findings[0].text]).toEqual(["error", expect.stringContaining("did not answer within 5 ms")]);
  expect(ask.mock.calls[0][1].signal.aborted).toBe(true);
});
