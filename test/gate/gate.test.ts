import { execFile } from "node:child_process";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { describe, expect, test, vi } from "vitest";
import { openGate as openWith } from "../../src/gate/create.js";
import { createGate, InputError } from "../../src/index.js";
import {
  call,
  editedBundle,
  exampleBundle,
  exchange,
  idsOf,
  messages,
  now,
  openGate,
  propose,
  refund,
  repoPath,
  scriptedJudge,
  tools,
} from "./fixtures.js";

const check = (gate, ...calls) => gate.check({ messages, proposal: propose(...calls), now });
const withCode = (code) => editedBundle({ "tools/refund_order.js": code });
const THROWS = 'function derive() { throw new Error("boom"); }';

test("a wrong write is flagged with its policy line, and passes once corrected", async () => {
  const gate = await openGate({ judge: scriptedJudge() });
  const wrong = await check(gate, refund(240));
  const line = "For an item that has been opened, keep 15% of its price as a restocking fee.";
  const text = "The item is opened, so the refund is $204, not $240.";
  expect(wrong.outcome).toBe("flag");
  expect(wrong.findings).toEqual([
    {
      source: "code",
      id: "wrong_amount",
      text,
      tool: "refund_order",
      toolCallId: "c1",
      policyLines: [{ line: 7, text: line }],
    },
  ]);
  expect(wrong.feedback).toContain(`- ${text}\n  Policy line 7: ${line}`);
  expect(await check(gate, refund(204))).toMatchObject({
    outcome: "pass",
    findings: [],
    feedback: "",
    calls: [{ facts: ["The refund due is $204."], questions: { length: 7 } }],
    notes: [expect.stringContaining("no calibration for scripted")],
  });
});

describe("the judge", () => {
  test("flags only when it is confident and the rule is false", async () => {
    const judge = scriptedJudge();
    const gate = await openGate({ judge });
    for (const [probabilities, ids] of [
      [{ agreed: 0.051 }, []],
      [{ agreed: 0.05 }, ["judge:agreed"]],
      [{ clearance: 1 }, []],
      [{ clearance: 0.949, damaged: 0 }, []],
      [{ clearance: 0.95, damaged: 0 }, ["judge:clearance", "judge:damaged"]],
      [{ agreed: 0, damaged: 0 }, ["judge:agreed"]],
    ]) {
      judge.ask = scriptedJudge(probabilities).ask;
      expect(idsOf(await check(gate, refund(204)))).toEqual(ids);
    }
    expect((await check(gate, refund(204))).findings[0]).toMatchObject({
      text: "Did the customer say yes to a refund of 204 dollars? The judge's answer is no.",
      probability: 0,
      policyLines: [{ line: 10 }],
    });
  });

  test("is asked once, only what the rule names, with the state's boundaries", async () => {
    const judge = scriptedJudge();
    const bundle = editedBundle({
      "tools/refund_order.yaml": (text) => text.replace(/rule: .*/, "rule: wants_refund"),
    });
    await check(await openGate({ bundle, judge, disable: ["intent"] }), refund(204));
    const [{ state, questions, boundaries }, ...others] = judge.asked;
    expect(others).toEqual([]);
    expect(questions).toEqual({
      wants_refund: { type: "noul", instructions: 'Did the customer ask for a refund of order "T-4172"?' },
    });
    expect(boundaries).toEqual([state.indexOf("=== Conversation"), state.indexOf("=== Proposed call")]);
    expect(state).toMatch(/The refund due is \$204\."\n$/);
  });

  test("that fails or gives no probability is an error, which a violation outranks", async () => {
    const judge = scriptedJudge();
    const gate = await openGate({ judge });
    const failures = [Number.NaN, 1.5, "0.5"].map((agreed) => scriptedJudge({ agreed }).ask);
    for (const ask of [...failures, async () => ({ answers: {} }), () => Promise.reject(new Error("secret"))]) {
      judge.ask = ask;
      const verdict = await check(gate, refund(204));
      expect(verdict).toMatchObject({ outcome: "error", findings: [{ id: "judge_failed", toolCallId: "c1" }] });
      expect(verdict.feedback).not.toContain("secret");
    }
    expect((await check(gate, refund(240))).outcome).toBe("flag");
  });

  test("needs the policy's text, which code alone does not", async () => {
    const bundle = editedBundle({ "bundle.yaml": (text) => text.replace("file: policy.md", "") });
    await expect(openGate({ bundle, judge: scriptedJudge() })).rejects.toThrow("the judge needs the policy's text");
    expect((await check(await openGate({ bundle }), refund(240))).findings[0].policyLines).toEqual([{ line: 7 }]);
  });
});

test("derive code gets every result, the pending siblings and the time, and no user text", async () => {
  const gate = await openGate({
    bundle: withCode("const derive = (...all) => ({ facts: [JSON.stringify(all)], violations: [] })"),
  });
  const history = [
    { role: "user", content: "hello" },
    ...exchange("a", { n: 1 }, { ok: 1 }),
    ...exchange("b", "[", "Error: no"),
  ];
  const proposal = propose(call("get_order", { n: 2 }), refund(1), call("get_order", { n: 3 }));
  const { calls } = await gate.check({ messages: history, proposal, now: "2026-03-12T23:00:00-08:00" });
  expect(JSON.parse(calls[0].facts[0])).toEqual([
    { order_id: "T-4172", amount: 1 },
    {
      results: [
        { name: "a", args: { n: 1 }, text: '{"ok":1}', json: { ok: 1 }, isError: false },
        { name: "b", args: {}, text: "Error: no", isError: true },
      ],
      pending: [
        { name: "get_order", args: { n: 2 }, isEarlier: true },
        { name: "get_order", args: { n: 3 }, isEarlier: false },
      ],
      now: { ms: Date.parse("2026-03-13T07:00:00Z"), offsetMinutes: -480, date: "2026-03-12" },
    },
  ]);
});

test("every write of a message is checked, even under one id, and reads are not", async () => {
  const gate = await openGate();
  const verdict = await check(gate, call("get_order", "{"), refund(204), call("refund_order", { order_id: "X" }));
  expect(verdict.calls.map(({ index, outcome }) => [index, outcome])).toEqual([
    [1, "pass"],
    [2, "flag"],
  ]);
  expect(verdict.feedback).toContain("refund_order (call 3):");
  const legacy = { role: "assistant", function_call: refund(240).function };
  expect((await gate.check({ messages, proposal: legacy, now })).outcome).toBe("flag");
  expect((await gate.check({ messages, proposal: { role: "assistant", content: "Hi" } })).outcome).toBe("pass");
});

test("bad arguments flag, and reach neither code nor judge", async () => {
  const judge = scriptedJudge();
  const gate = await openGate({ bundle: withCode(THROWS), judge, tools });
  for (const args of ['{"amount": 2', "[1]", "null", '"{}"']) {
    expect(idsOf(await check(gate, call("refund_order", args)))).toEqual(["arguments:malformed_arguments"]);
  }
  expect(idsOf(await check(gate, refund("204")))).toEqual(["arguments:invalid_arguments"]);
  expect(idsOf(await check(gate, call("functions.refund_order", {})))).toEqual(["arguments:unknown_tool"]);
  expect(judge.asked).toEqual([]);
});

test("tools that the bundle was not made for are refused", async () => {
  const renamed = [{ name: "refund_order", parameters: { properties: { order_id: {}, cents: {} } } }];
  const proposal = propose(call("refund_order", { cents: 1 }));
  await expect((await openGate()).check({ messages, proposal, tools: renamed })).rejects.toThrow(
    'no argument "amount"',
  );
});

test("failed derive code is an error, and an unlisted tool is a write", async () => {
  const gate = await openGate({ bundle: withCode(THROWS) });
  expect(await check(gate, refund(204))).toMatchObject({
    outcome: "error",
    findings: [{ id: "derive_failed", toolCallId: "c1", text: expect.stringContaining("boom") }],
  });
  expect(await check(gate, call("wipe", {}))).toMatchObject({
    outcome: "pass",
    notes: [expect.stringContaining("wipe")],
  });
  expect((await check(gate, call("wipe", "{"))).outcome).toBe("flag");
});

test("the paper preset leaves failed derive code to the judge, and an unlisted tool unchecked", async () => {
  const gate = await openGate({ bundle: withCode(THROWS), preset: "paper", judge: scriptedJudge({ agreed: 0 }) });
  const verdict = await check(gate, refund(204));
  expect(idsOf(verdict)).toEqual(["judge:agreed"]);
  expect(verdict.notes[0]).toContain("boom");
  expect(await check(gate, call("wipe", "{"))).toMatchObject({ outcome: "pass", calls: [] });
});

describe("lifecycle", () => {
  test("an abort rejects at once and reaches the judge", async () => {
    const controller = new AbortController();
    const ask = vi.fn(() => new Promise(() => controller.abort(new Error("stop"))));
    const gate = await openGate({ judge: { ask } });
    const request = { messages, proposal: propose(refund(204)), now, signal: controller.signal };
    await expect(gate.check(request)).rejects.toThrow("stop");
    await expect(gate.check(request)).rejects.toThrow("stop");
    expect(ask.mock.calls.map(([, { signal }]) => signal.reason)).toEqual([controller.signal.reason]);
  });

  test("closing ends the checks in flight, and never as a pass", async () => {
    const gate = await openGate({ preset: "paper" });
    const inFlight = Promise.allSettled([check(gate, refund(240)), check(gate, refund(240))]);
    await gate.close();
    expect((await inFlight).map(({ reason }) => reason?.message)).toEqual(Array(2).fill("the gate is closed"));
    await expect(check(gate, refund(204))).rejects.toThrow("the gate is closed");
  });

  test("the gate closes a judge that it opened, once, and not the caller's", async () => {
    const [own, opened] = [1, 2].map(() => ({ ...scriptedJudge(), close: vi.fn() }));
    await (await openGate({ judge: own })).close();
    const gate = await openWith({ bundle: exampleBundle }, async () => opened);
    await Promise.all([gate.close(), gate.close()]);
    expect([own.close.mock.calls.length, opened.close.mock.calls.length]).toEqual([0, 1]);
  });

  test.each([
    { judge: true },
    { judge: null },
    { judge: { modle: "x" } },
    { preset: "papr" },
    { polcy: "p" },
    { bundle: undefined, policy: "p" },
    { judge: { url: "nowhere" } },
    { shadow: true },
    { disable: ["judge"] },
    { control: { random: 2, seed: 1 } },
    { control: "judge-only" },
    { roles: { read: ["refund_order"] } },
    { log: "/dev/null/log" },
  ])("the options %j are refused", async (options) => {
    await expect(createGate({ bundle: exampleBundle, judge: false, ...options })).rejects.toThrow(InputError);
  });

  test("a gate left open lets the process end, and the host's zone does not show", async () => {
    const bundle = withCode(`const derive = () => ({ violations: [], facts: [
      new Date().toString(), new Date("2026-07-01T23:30:00").toISOString(), String(new Date(2026, 0, 1).getTime())] })`);
    const script = `import { createGate } from ${JSON.stringify(pathToFileURL(repoPath("dist/index.js")))};
      const gate = await createGate({ bundle: ${JSON.stringify(bundle)}, judge: false });
      const request = ${JSON.stringify({ messages, proposal: propose(refund(1)), now: "2026-03-12T23:00:00" })};
      console.log(JSON.stringify((await gate.check(request)).calls[0].facts));`;
    const options = { env: { ...process.env, TZ: "Pacific/Chatham" }, timeout: 60_000 };
    const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], options);
    expect(JSON.parse(stdout)).toEqual([
      "Thu Mar 12 2026 23:00:00 GMT+0000",
      "2026-07-01T23:30:00.000Z",
      String(Date.UTC(2026, 0, 1)),
    ]);
  });
});
