import { describe, expect, test } from "vitest";
import {
  call,
  checklistBundle,
  exchange,
  idsOf,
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

const user = (content) => ({ role: "user", content });
const withoutBundle = (options) => openGate({ bundle: undefined, ...options });
const failingJudge = { ask: () => Promise.reject(new Error("down")) };

describe("the hand-off check", () => {
  async function check(answers, proposal = propose(transfer), { history = messages, ...options } = {}) {
    const judge = scriptedJudge({ ...TOO_EARLY, ...answers });
    const gate = await openGate({ bundle: checklistBundle(), judge, ...options });
    return { ...(await gate.check({ messages: history, proposal, now })), asked: judge.asked };
  }

  test("asks once, and lists the open steps with their policy lines", async () => {
    const { asked, findings, feedback } = await check({ "step.amount": 0.9 });
    expect(asked.map(({ questions }) => Object.keys(questions))).toEqual([
      ["problem", "resolved", "step.find", "step.amount"],
    ]);
    expect(Object.keys(asked[0].questions.problem.criteria)).toEqual(["refund", "exchange", "other"]);
    expect(findings).toMatchObject([{ id: "find", toolCallId: "t1", probability: 0.1, policyLines: [{ line: 3 }] }]);
    expect(feedback).toMatch(/Still open:\n- Find the order\. \(Tools: get_order\.\)/);
  });

  test.each([
    [{ resolved: 0.5 }, []],
    [{ resolved: 0.49, "step.find": 0.5, "step.amount": 0.51 }, ["judge:find"]],
    [{ problem: { refund: 0.3, exchange: 0.2, other: 0.5 } }, ["judge:find"]],
    [{ problem: { refund: 0.3, exchange: 0.19, other: 0.51 } }, []],
  ])("%j opens %j", async (answers, ids) => expect(idsOf(await check(answers))).toEqual(ids));

  test("a text needs a keyword, and then the judge's yes", async () => {
    expect((await check({}, say("Here is your refund."))).asked).toEqual([]);
    expect(await check({ gives_up: 0.4 }, say("The bank will transfer it."))).toMatchObject({
      outcome: "pass",
      asked: { length: 1 },
    });
    expect(await check({}, say("I CAN’T\nresolve this."))).toMatchObject({ outcome: "flag", asked: { length: 2 } });
  });

  test("the line after an accepted transfer is no second hand-off", async () => {
    const outcomeAfter = async (...more) =>
      (await check({}, say("You are being transferred."), { history: [...messages, ...more] })).outcome;
    expect(await outcomeAfter(...exchange("transfer_to_staff", {}, "ok"))).toBe("pass");
    expect(await outcomeAfter(...exchange("transfer_to_staff", {}, "Error: closed"))).toBe("flag");
    expect(await outcomeAfter(...exchange("transfer_to_staff", {}, "ok"), user("Hello again"))).toBe("flag");
  });

  test("beside a write both are checked, and under the paper preset the write alone", async () => {
    const both = propose(refund(204), transfer);
    expect((await check({}, both)).calls.map(({ check, outcome }) => [check, outcome])).toEqual([
      ["write", "pass"],
      ["handoff", "flag"],
    ]);
    expect((await check({}, both, { preset: "paper" })).calls).toMatchObject([{ check: "write" }]);
  });

  test("a tool that only looks like the hand-off gets both checks", async () => {
    const verdict = await check({}, propose(call("bank.transfer_to_staff", "{oops")));
    expect(idsOf(verdict)).toEqual(["arguments:malformed_arguments", "judge:find", "judge:amount"]);
  });

  test("goes through when the judge fails, and is off without a checklist", async () => {
    expect(await check({}, undefined, { judge: failingJudge })).toMatchObject({
      outcome: "pass",
      notes: [expect.stringContaining("down")],
    });
    expect(
      (await check({}, undefined, { bundle: undefined, roles: { handoff: ["transfer_to_staff"] } })).calls,
    ).toEqual([]);
  });

  test("a checklist's problems are all reported at once", async () => {
    const bundle = checklistBundle((text) =>
      text.replace("  exchange:", "  other:").replace("id: amount", "id: find").replace("[10]", "[99]"),
    );
    const { problems } = await openGate({ bundle }).catch((error) => error);
    expect(problems.map((problem) => problem.split(": ", 2).join(" "))).toEqual(
      ["problems.other", "steps[0].problems", "steps[1].lines", "steps[1].id"].map(
        (field) => `checklist.yaml ${field}`,
      ),
    );
  });
});

describe("without a bundle", () => {
  const tools = [{ name: "look", annotations: { readOnlyHint: true } }, { name: "lock" }, { name: "start" }];
  const history = [user("Start the car.")];

  test("a write must have been asked for", async () => {
    const judge = scriptedJudge({ "action.requested": 0.05 });
    const verdict = await (await withoutBundle({ judge })).check({
      messages: history,
      proposal: propose(call("lock", {})),
    });
    expect([idsOf(verdict), verdict.feedback]).toEqual([
      ["judge:action.requested"],
      expect.stringContaining("Do only what the user asked"),
    ]);
    expect(judge.asked[0]).toMatchObject({ state: expect.stringMatching(/^=== Conversation/), boundaries: { 0: 0 } });
  });

  test("roles come from the caller, then from annotations, which no bundle yields to", async () => {
    const checked = async (options) => {
      const { calls } = await (await openGate({ tools, ...options })).check({
        messages: history,
        proposal: propose(...tools.map(({ name }) => call(name, {}))),
      });
      return calls.map(({ tool }) => tool);
    };
    expect(await checked({ bundle: undefined })).toEqual(["lock", "start"]);
    expect(await checked({ bundle: undefined, roles: { write: ["look"], read: ["lock"] } })).toEqual(["look", "start"]);
    expect(await checked({})).toEqual(["look", "lock", "start"]);
  });

  test("the gate's annotations hold when a request's definitions have none", async () => {
    const request = { messages: history, proposal: propose(call("look", {})), tools: [{ name: "look" }] };
    expect((await (await withoutBundle({ tools })).check(request)).calls).toEqual([]);
  });

  test.each([
    [{ type: "INTEGER" }, 1, "x"],
    [{ nullable: true, allOf: [{ type: "string" }] }, null, 1],
    [{ type: "number", minimum: 0, exclusiveMinimum: true }, 0.5, 0],
    [{ type: "number", maximum: 1, exclusiveMaximum: false }, 1, 2],
  ])("the schema %j takes %j and not %j", async (schema, good, bad) => {
    const gate = await withoutBundle({
      tools: [{ name: "f", parameters: { type: "OBJECT", properties: { type: schema } } }],
    });
    const outcome = async (type) =>
      (await gate.check({ messages: [], proposal: propose(call("f", { type })) })).outcome;
    expect([await outcome(good), await outcome(bad)]).toEqual(["pass", "flag"]);
  });

  test("a schema that does not compile is refused at once", async () => {
    await expect(withoutBundle({ tools: [{ name: "f", parameters: { type: "thing" } }] })).rejects.toThrow(
      "schema of f",
    );
  });

  test("a turn may not end on an error that says what to do", async () => {
    const ending = async (probability, ...more) => {
      const judge = scriptedJudge({ next_call: { lock: probability } });
      const verdict = await (await withoutBundle({ judge, tools })).check({
        messages: [...history, ...more],
        proposal: say("Shall I lock it?"),
      });
      return [verdict.feedback, judge.asked.length];
    };
    const refused = exchange("start", {}, { error: "The doors must be locked first." });
    expect(await ending(0.6, ...refused)).toEqual([expect.stringMatching(/lock is the call.*Do not ask the user/s), 1]);
    expect(await ending(0.59, ...refused)).toEqual(["", 1]);
    expect(await ending(1, ...refused, ...exchange("start", {}, "running"))).toEqual(["", 0]);
    expect(await ending(1, ...refused, user("Never mind."))).toEqual(["", 0]);
    expect(await ending(1, ...exchange("start", {}, "Error: no fuel"))).toEqual(["", 0]);
    expect(await ending(1, ...exchange("look", {}, "You must be 18."))).toEqual(["", 0]);
  });
});

describe("on every write", () => {
  const found = async (args, ...history) =>
    idsOf(await (await withoutBundle()).check({ messages: history, proposal: propose(call("ship", args)) }));
  const INVENTED = ["heuristic:unknown_identifier"];

  test.each([
    [{ order_id: "#W-123" }, user("It is w123, I think."), []],
    [{ orderId: "w123" }, user("It is W 123."), []],
    [{ items: [{ ids: [12345678901234567000, "é1"] }] }, user('["\\n12345678901234567000", "\\u00e91"]'), []],
    [{ order_id: "T-4172" }, user("请取消订单T-4172谢谢"), []],
    [{ order_id: 4172 }, user("注文4172をキャンセル"), []],
    [{ order_id: "W12" }, user("It is W123."), INVENTED],
    [{ order_id: "123" }, user("It is W123."), INVENTED],
    [{ order_id: "W123" }, say("Is it W123?"), INVENTED],
    [{ order_id: "W123" }, { role: "system", content: "The order is W123." }, []],
    [{ paid: "x9", grid: 7, amount: 12, file_name: "a.txt", order_id: "" }, user("Go on."), []],
  ])("grounding: %j after %j", async (args, message, ids) => expect(await found(args, message)).toEqual(ids));

  test("grounding: a result is a source, and an error that echoes the identifier is none", async () => {
    expect(await found({ id: "W1" }, ...exchange("find", {}, { id: "W1" }))).toEqual([]);
    expect(await found({ id: "W1" }, ...exchange("find", { id: "W1" }, "Error: W1 not found"))).toEqual(INVENTED);
  });

  test("a repeat, with no other write or user message between", async () => {
    const [args, shipped] = [{ a: 1, b: 2 }, exchange("ship", '{"b": 2, "a": 1}', "ok")];
    expect(await found(args, ...shipped)).toEqual(["heuristic:repeated_write"]);
    expect(await found({ a: 1, b: 3 }, ...shipped)).toEqual([]);
    expect(await found(args, ...shipped, user("Again."))).toEqual([]);
    expect(await found(args, ...shipped, ...exchange("undo", {}, "ok"))).toEqual([]);
  });

  test("a failed write may be tried again after any other call", async () => {
    const repeats = async (...history) => {
      const gate = await withoutBundle({ roles: { read: ["login"] } });
      return (await gate.check({ messages: history, proposal: propose(call("ship", {})) })).outcome === "flag";
    };
    const [failed, login] = [exchange("ship", {}, "Error: log in first"), exchange("login", {}, "ok")];
    expect(await repeats(...failed)).toBe(true);
    expect(await repeats(...failed, ...login)).toBe(false);
    expect(await repeats(...exchange("ship", {}, "ok"), ...login)).toBe(true);
  });

  test("intent is asked beside the bundle's rule, and not under the paper preset", async () => {
    const check = async (options) =>
      (await openGate({ judge: scriptedJudge({ "intent.preference": 0.95 }), ...options })).check({
        messages,
        proposal: propose(refund(204)),
        now,
      });
    expect(idsOf(await check())).toEqual(["judge:intent.preference"]);
    for (const options of [{ preset: "paper" }, { disable: ["intent"] }])
      expect((await check(options)).calls[0].questions).toHaveLength(4);
  });

  test.each(["mcp__shop__refund_order", "functions.refund_order", "RefundOrder", "refund-order"])(
    "%s gets the checks of refund_order",
    async (name) => {
      const history = JSON.parse(JSON.stringify(messages).replace("get_order", "shop.get_order"));
      const proposal = propose(call(name, refund(240).function.arguments));
      expect(idsOf(await (await openGate()).check({ messages: history, proposal, now }))).toEqual([
        "code:wrong_amount",
      ]);
    },
  );
});
