import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import {
  call,
  checklistBundle,
  editedBundle,
  messages,
  now,
  openGate,
  propose,
  refund,
  say,
  scriptedJudge,
  TOO_EARLY,
  transfer,
} from "./fixtures.js";

const [wrong, right] = [propose(refund(240)), propose(refund(204))];
const failingBundle = () => editedBundle({ "tools/refund_order.js": 'function derive() { throw new Error("boom"); }' });

/** Runs one step with an LLM that gives these replies, and the last of them from then on. */
async function step(gate, ...replies) {
  const requests = [];
  const llm = (sent) => structuredClone(replies[Math.min(requests.push(sent), replies.length) - 1]);
  const result = await gate.guard({ messages: Object.freeze(messages), now }, llm);
  return { ...result, added: requests.map((sent) => sent.slice(messages.length)) };
}

test("a flagged proposal is discarded, and its feedback lives for one request", async () => {
  const second = propose(call("get_order", {}, "a"), refund(1, "b"));
  const { status, message, attempts, added } = await step(await openGate(), wrong, second, right);
  expect([status, message]).toEqual(["passed", right]);
  expect(attempts.map(({ verdict }) => verdict.outcome)).toEqual(["flag", "flag", "pass"]);
  expect(added).toEqual([
    [],
    [wrong, { role: "tool", tool_call_id: "c1", content: expect.stringMatching(/not \$240.*three ways/s) }],
    [
      second,
      {
        role: "tool",
        tool_call_id: "a",
        content: expect.stringMatching(/not \$1\..*do not make this call again\. Answer the user/s),
      },
      { role: "tool", tool_call_id: "b", content: expect.stringContaining("Not run") },
    ],
  ]);
});

test("the retry mends what a provider would refuse to take back", async () => {
  const { added } = await step(
    await openGate(),
    propose(call("refund_order", "{oops", ""), refund(1, "a"), refund(2, "a")),
    right,
  );
  const [{ tool_calls }, ...results] = added[1];
  expect(tool_calls[0].function.arguments).toBe("{}");
  expect(new Set(tool_calls.map(({ id }) => id).filter(Boolean)).size).toBe(3);
  expect(results.map(({ tool_call_id }) => tool_call_id)).toEqual(tool_calls.map(({ id }) => id));
});

test("a legacy function call is answered in its own form", async () => {
  const { added } = await step(await openGate(), { role: "assistant", function_call: refund(240).function }, right);
  expect(added[1][1]).toMatchObject({ role: "function", name: "refund_order" });
});

describe("once the budget is spent", () => {
  test.each([
    ["a violation", () => ({}), wrong, "held"],
    ["bad arguments", () => ({}), propose(call("refund_order", "{")), "held"],
    ["failed code", () => ({ bundle: failingBundle() }), right, "held"],
    [
      "a failed judge, beside a heuristic",
      () => ({ judge: { ask: () => Promise.reject(new Error("down")) } }),
      propose(call("wipe", { id: "Z9" })),
      "held",
    ],
    ["only the judge", () => ({ judge: scriptedJudge({ agreed: 0 }) }), right, "overridden"],
    ["only a heuristic", () => ({}), propose(call("wipe", { id: "Z9" })), "overridden"],
    ["a violation, under the paper preset", () => ({ preset: "paper" }), wrong, "overridden"],
  ])("%s", async (_, options, proposal, expected) => {
    const { status, message, attempts } = await step(await openGate(options()), proposal);
    expect([status, attempts.length]).toEqual([expected, 3]);
    expect(message).toEqual(expected === "held" ? say(expect.stringContaining("can't")) : proposal);
  });

  test("the paper preset does not check the last proposal", async () => {
    const judge = scriptedJudge({ agreed: 0 });
    await step(await openGate({ judge, preset: "paper" }), right);
    expect(judge.asked).toHaveLength(2);
  });

  test("a person can be asked, and only a plain yes runs the write", async () => {
    for (const [answer, expected] of [
      [true, "approved"],
      [false, "held"],
      ["no", "held"],
      [undefined, "held"],
    ]) {
      const onHeld = vi.fn(async () => answer);
      const { status, message } = await step(
        await openGate({ onHeld, heldReply: ({ verdict }) => verdict.findings[0].id }),
        wrong,
      );
      expect([status, message]).toEqual([expected, expected === "held" ? say("wrong_amount") : wrong]);
      expect(onHeld).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ messages, proposal: wrong }));
    }
  });
});

test("runOnError lets an unchecked write run at once, and no flagged one", async () => {
  const gate = await openGate({ judge: { ask: () => Promise.reject(new Error("down")) }, runOnError: true });
  expect(await step(gate, right)).toMatchObject({ status: "overridden", attempts: { length: 1 } });
  expect((await step(gate, wrong)).status).toBe("held");
});

describe("hand-offs", () => {
  const gateOf = (options) => openGate({ bundle: checklistBundle(), judge: scriptedJudge(TOO_EARLY), ...options });

  test("get one revision, and a give-up in words gets its feedback as a user message", async () => {
    const giveUp = say("I am unable to help.");
    const { status, added } = await step(await gateOf(), giveUp);
    expect(status).toBe("overridden");
    expect(added).toEqual([
      [],
      [giveUp, { role: "user", content: expect.stringMatching(/not the user.*Find the order/s) }],
    ]);
  });

  test("have a budget apart from that of writes", async () => {
    const { status, added } = await step(await gateOf(), wrong, propose(transfer), wrong, propose(transfer));
    expect([status, added.length]).toEqual(["overridden", 4]);
    expect((await step(await gateOf({ budgets: { write: 0, handoff: 3 } }), propose(transfer))).added).toHaveLength(4);
  });
});

test("it reads ahead while the LLM thinks, once", async () => {
  const judge = { ...scriptedJudge(), prefetch: vi.fn() };
  await (await openGate({ judge })).guard({ messages, now }, async () => {
    expect(judge.prefetch).not.toHaveBeenCalled();
    await vi.waitUntil(() => judge.prefetch.mock.calls.length > 0);
    return right;
  });
  expect(judge.prefetch).toHaveBeenCalledExactlyOnceWith(
    expect.stringContaining('User: "Yes, please."'),
    expect.anything(),
  );
});

test("an abort ends the step while the LLM, the judge or a person is being asked", async () => {
  for (const where of ["llm", "judge", "person"]) {
    const controller = new AbortController();
    const hang = () => new Promise(() => controller.abort(new Error("stop")));
    const gate = await openGate({ judge: where === "judge" && { ask: hang }, onHeld: hang });
    await expect(
      gate.guard({ messages, now, signal: controller.signal }, where === "llm" ? hang : () => wrong),
    ).rejects.toThrow("stop");
  }
});

/** How a step ends, and after how many proposals, by the rules of docs/library.md. */
function endingOf(replies) {
  const left = { write: 2, handoff: 1 };
  for (let count = 1; ; count++) {
    const { content, tool_calls = [] } = replies[Math.min(count, replies.length) - 1];
    const writes = tool_calls.filter((each) => each.function.name === "refund_order");
    const isFlagged = {
      write: writes.length > 1 || writes.some((each) => !each.function.arguments.includes("204")),
      handoff: JSON.stringify([content, tool_calls]).includes("transfer"),
    };
    const revised = Object.keys(left).filter((check) => isFlagged[check] && left[check] > 0);
    if (revised.length === 0) return [isFlagged.write ? "held" : isFlagged.handoff ? "overridden" : "passed", count];
    for (const check of revised) left[check]--;
  }
}

test("whatever the LLM proposes, no violation is committed, no feedback stays and the budgets hold", async () => {
  const gate = await openGate({ bundle: checklistBundle(), judge: scriptedJudge(TOO_EARLY) });
  const calls = fc.array(
    fc.constantFrom(refund(240), refund(204), transfer, call("get_order", {}), call("refund_order", "[")),
    { minLength: 1, maxLength: 3 },
  );
  const reply = fc.oneof(
    calls.map((each) => propose(...each)),
    fc.constantFrom(say("Done."), say("I will transfer you.")),
  );
  const property = fc.property(fc.array(reply, { minLength: 1, maxLength: 5 }), async (replies) => {
    const { status, message, attempts, added } = await step(gate, ...replies);
    expect(JSON.stringify(message)).not.toMatch(/240|"\["/);
    expect([status, attempts.length]).toEqual(endingOf(replies));
    for (const [i, extra] of added.slice(1).entries()) {
      const { content, tool_calls = [] } = attempts[i].proposal;
      expect([extra[0].content, extra[0].tool_calls?.length ?? 0]).toEqual([content, tool_calls.length]);
      expect(extra).toHaveLength(1 + (extra[0].tool_calls?.length ?? 1));
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 80 });
});
