import { expect, test } from "vitest";
import { testJudge } from "../judge/helpers.js";
import { tinyKev } from "../models/fixtures.js";
import { call, exchange, idsOf, messages, now, openGate, propose, refund, scriptedJudge } from "./fixtures.js";

const CONTEXT = 8000;
const filler = (count) =>
  Array.from({ length: count }, (_, n) =>
    exchange("get_order", { order_id: `F${n}` }, { note: `filler ${n} `.repeat(30) }),
  ).flat();
/** The example's conversation, with its order's record first and old. */
const history = (count) => [...messages, ...filler(count)];

function countingJudge(info = {}) {
  return {
    ...scriptedJudge(),
    info: { model: "m", contextTokens: CONTEXT, ...info },
    countTokens: async (text) => text.length,
  };
}

async function check(judge, count, proposal = propose(refund(240))) {
  const verdict = await (await openGate({ judge })).check({ messages: history(count), proposal, now });
  return { ...verdict, ...judge.asked?.at(-1), size: verdict.calls[0].state };
}

test("the oldest bulky results give way, the call's record is repeated, and code still sees everything", async () => {
  const { state, size, notes, findings } = await check(countingJudge(), 30);
  expect(state.length).toBeLessThan(CONTEXT);
  expect(size).toMatchObject({
    leftOut: state.match(/left out for length/g).length,
    repeated: 1,
    isPastValidatedLength: false,
  });
  expect(state).toMatch(
    /Result 1: \[left out for length\].*filler 29.*=== Proposed call.*Result 1: item="two-person tent"/s,
  );
  expect(notes).toContainEqual(expect.stringContaining("did not see its oldest"));
  expect(idsOf({ findings })).toEqual(["code:wrong_amount"]);
});

test("what is left out depends not on the call, and changes in large steps", async () => {
  const judge = countingJudge();
  const gate = await openGate({ judge });
  const prefixOf = async (count, proposal) => {
    await gate.check({ messages: history(count), proposal, now });
    const { state, boundaries } = judge.asked.at(-1);
    return state.slice(0, boundaries[1]);
  };
  let [before, restarts] = ["", 0];
  for (let count = 10; count < 40; count++) {
    const prefix = await prefixOf(count, propose(refund(1)));
    expect(await prefixOf(count, propose(call("refund_order", { order_id: "F3", amount: 2 })))).toBe(prefix);
    if (!prefix.startsWith(before)) restarts++;
    before = prefix;
  }
  expect(restarts).toSatisfy((count) => count > 0 && count <= 5);
});

test("a state past the validated length is recorded, whole or not", async () => {
  expect((await check(countingJudge({ validatedContext: 2000 }), 0)).size.isPastValidatedLength).toBe(false);
  const { size, notes } = await check(countingJudge({ validatedContext: 2000 }), 5);
  expect([size, notes.at(-1)]).toMatchObject([
    { leftOut: 0, isPastValidatedLength: true },
    expect.stringContaining("validated"),
  ]);
});

test("talk that cannot be made to fit is an error, never a cut", async () => {
  const gate = await openGate({ judge: countingJudge() });
  const long = [...messages, { role: "user", content: "word ".repeat(CONTEXT) }];
  const { outcome, findings } = await gate.check({ messages: long, proposal: propose(refund(204)), now });
  expect([outcome, findings[0].text]).toEqual(["error", expect.stringContaining("the context is 8000")]);
});

test("a judge that cannot count, and the native one, are kept within their contexts too", async () => {
  const estimated = await check({ ...scriptedJudge(), info: { model: "m", contextTokens: 3000 } }, 30);
  expect([estimated.size.leftOut > 0, estimated.state.length < 3000 * 2.5]).toEqual([true, true]);
  const native = await check(
    await testJudge({ model: await tinyKev(), contextTokens: 5000 }),
    20,
    propose(refund(204)),
  );
  expect(native.size).toMatchObject({ leftOut: expect.toSatisfy((count) => count > 0), repeated: 1 });
  expect(native.calls[0].questions).toHaveLength(7);
});
