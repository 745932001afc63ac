import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { readMessages } from "../../src/conversation/openai.js";
import { createGate } from "../../src/index.js";
import { editedBundle, exampleBundle, openGate } from "../gate/fixtures.js";
import { type Driver, lookUp, type Reply, refund, returnsDesk, type SeenRequest, USAGE } from "./driver.js";

export const REJECTED = "Sending the full price back";
/** Part of the feedback on a refund of $240. */
export const FEEDBACK = "so the refund is $204";

export const wrong = (id = "call_wrong"): Reply => ({ text: REJECTED, calls: [refund(240, id)] });
export const right: Reply = { text: "Sending $204.", calls: [refund(204, "call_right")] };
export const done: Reply = { text: "Your refund is on its way." };

export const json = (value) => JSON.stringify(value);

const CHECKLIST = `
problems: { refund: The customer wants a refund. }
steps:
  - { id: amount, step: Tell the customer the amount., problems: [refund], settled: Was the amount named?, lines: [10] }
give_up: [cannot help]
`;

/** Sees a give-up wherever it is asked, and a step left open. */
const strictJudge = {
  async ask({ questions }) {
    const yes = { gives_up: 0.99, resolved: 0.01, "step.amount": 0.01 };
    const problem = { type: "choice", choice: "refund", confidence: 1, probabilities: { refund: 1, other: 0 } };
    const ids = questions instanceof Map ? [...questions.keys()] : Object.keys(questions);
    const answer = (id) => (id === "problem" ? problem : { type: "noul", noul: yes[id] ?? 0.5 });
    return { answers: Object.fromEntries(ids.map((id) => [id, answer(id)])) };
  },
};

/** A gate's sandbox takes a while to start, so the tests of one file share their gates. */
function shared(options) {
  let opening;
  afterAll(async () => (await opening)?.close());
  return () => (opening ??= createGate({ bundle: exampleBundle, judge: false, ...options() }));
}

const codeGate = shared(() => ({}));
const shadowGate = shared(() => ({ shadow: true, onDecision() {} }));
export const openHandoffGate = shared(() => ({
  bundle: editedBundle({ "checklist.yaml": CHECKLIST }),
  judge: strictJudge,
}));

function spyOn(object, method) {
  const spy = vi.spyOn(object, method);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

/** A code-only gate, and the record of this test's calls to its loop. */
export async function spiedGate() {
  const gate = await codeGate();
  return { gate, guard: spyOn(gate, "guard") };
}

/** What providers and chat templates demand of a request. */
function expectAcceptable({ turns }: SeenRequest) {
  let open: string[] = [];
  for (const [index, turn] of turns.entries()) {
    if (turn.role === "system") expect(index, "a late system message").toBe(0);
    if (turn.role === "tool") {
      expect(open, "a result without a call").toContain(turn.callId);
      expect(turn.text).not.toBe("");
      open = open.toSpliced(open.indexOf(turn.callId), 1);
    } else {
      expect(open, "unanswered calls").toEqual([]);
      expect(turn.role, "two turns of one speaker").not.toBe(turns[index - 1]?.role);
      open = turn.role === "assistant" ? turn.calls.map(({ id }) => id) : [];
    }
  }
  expect(open, "unanswered calls").toEqual([]);
  expect(turns.at(-1)?.role).not.toBe("assistant");
}

/** Starts a run in which the model gives the script's replies in turn. A reply may be a function of the request. */
async function start(driver: Driver, script, { tools = returnsDesk.tools, ...scenario }) {
  const requests: SeenRequest[] = [];
  const ran: object[] = [];
  const running = driver.run({
    ...returnsDesk,
    stream: false,
    ...scenario,
    gate: scenario.gate ?? (await codeGate()),
    tools: tools.map((tool) => ({
      ...tool,
      run(args) {
        ran.push({ [tool.name]: args.amount ?? args.order_id });
        return tool.run(args);
      },
    })),
    model(request) {
      const reply = script[requests.length];
      requests.push({ ...request, native: json(request.native) });
      if (!reply) throw new Error("the script has run out");
      return typeof reply === "function" ? reply(request) : reply;
    },
  });
  return { running, requests, ran };
}

/** Runs a script to its end, and checks every request on the way. */
export async function play(driver: Driver, script, scenario = {}) {
  const { running, requests, ran } = await start(driver, script, scenario);
  const { stored, client, ...outcome } = await running;
  expect(requests).toHaveLength(script.length);
  for (const request of requests) expectAcceptable(request);
  return { ...outcome, stored: json(stored), client: json(client), requests, ran };
}

function expectNoTrace({ stored, client }, ...texts) {
  for (const text of texts) {
    expect(stored).not.toContain(text);
    expect(client).not.toContain(text);
  }
}

const usageOf = (replies) => ({ input: replies * USAGE.input, output: replies * USAGE.output });

/** What every adapter must do. */
export function adapterSuite(driver: Driver) {
  describe.each([
    ["whole", false],
    ["streamed", true],
  ])(`${driver.name}, %s`, (_, stream) => {
    const run = (script, scenario = {}) => play(driver, script, { stream, ...scenario });
    const needs = (feature, { skip }) => skip(Boolean(driver.skip?.[feature]), driver.skip?.[feature]);

    test("leaves a good run alone", async () => {
      const outcome = await run([{ calls: [lookUp("call_again")] }, right, done]);
      expect(outcome.ran).toEqual([{ get_order: "T-4172" }, { refund_order: 204 }]);
      expect(outcome).toMatchObject({ text: done.text, usage: usageOf(3) });
    });

    test("shows the gate the conversation, the tools and the time", async () => {
      const { gate, guard } = await spiedGate();
      const invalid = { calls: [{ ...refund(204, "call_extra"), args: { order_id: "T-4172", amount: 204, tip: 1 } }] };
      const invalidRun = await run([invalid, done], { gate });
      expect(invalidRun.requests[1].turns.at(-1).text).toContain("tip");
      const { messages } = guard.mock.calls[0][0];
      expect(messages.map(({ role }) => role)).toEqual(["system", ...returnsDesk.history.map(({ role }) => role)]);
      for (const text of [returnsDesk.system, "too small", "two-person tent", "15% fee", "Yes, please."]) {
        expect(json(messages)).toContain(text);
      }
      const lateRun = await run([right, done], { now: () => "2026-06-01T10:00:00Z" });
      expect(lateRun.requests[1].turns.at(-1).text).toContain("90 days ago");
      expect([...invalidRun.ran, ...lateRun.ran]).toEqual([]);
    });

    test("runs the revised call only, and keeps no trace of the flagged one", async () => {
      const outcome = await run([wrong(), right, done]);
      expect(outcome.ran).toEqual([{ refund_order: 204 }]);
      expect(outcome.text).toBe(done.text);
      for (const kept of [outcome.stored, outcome.client]) {
        for (const text of ["call_right", right.text, done.text]) expect(kept).toContain(text);
      }
      expectNoTrace(outcome, REJECTED, "call_wrong", FEEDBACK);
      for (const text of [REJECTED, "call_wrong", FEEDBACK]) expect(outcome.requests[2].native).not.toContain(text);
    });

    test("adds up the usage of all attempts", async () => {
      const { usage } = await run([wrong("call_1"), wrong("call_2"), right, done]);
      expect(usage).toEqual(usageOf(4));
    });

    test("retries by appending the latest flagged reply and its feedback, and nothing else", async () => {
      const { requests } = await run([wrong("call_1"), wrong("call_2"), done]);
      const [first, ...retries] = requests;
      expect(first.turns[0]).toMatchObject({ role: "system", text: returnsDesk.system });
      for (const [index, retry] of retries.entries()) {
        const callId = `call_${index + 1}`;
        expect(retry.tools).toEqual(first.tools);
        expect(retry.turns).toMatchObject([
          ...first.turns,
          { role: "assistant", text: REJECTED, calls: [refund(240, callId)] },
          { role: "tool", callId, text: expect.stringContaining(FEEDBACK) },
        ]);
      }
    });

    test("relaxes a forced tool choice, so that the agent can ask the user", async () => {
      const question = { text: "Is $204 all right?" };
      const { requests, text } = await run([wrong(), question], { forceTool: "refund_order" });
      expect(requests.map(({ forced }) => forced)).toEqual([true, false]);
      expect(text).toBe(question.text);
    });

    test.each([undefined, "refund_order"])(
      "ends in a plain reply when a write is held (forced: %s)",
      async (forceTool) => {
        const { gate, guard } = await spiedGate();
        const outcome = await run(
          [1, 2, 3].map((n) => wrong(`call_wrong_${n}`)),
          { gate, forceTool },
        );
        const { status, message } = await guard.mock.results[0].value;
        expect(status).toBe("held");
        expect(outcome).toMatchObject({ ran: [], text: message.content, usage: usageOf(3) });
        for (const kept of [outcome.stored, outcome.client]) expect(kept).toContain(json(message.content).slice(1, -1));
        expectNoTrace(outcome, REJECTED, "call_wrong", FEEDBACK);
      },
    );

    test.each([0, 1, 2])("discards parallel calls whole, with the flagged one at %i", async (place) => {
      const calls = [lookUp("call_side_1"), lookUp("call_side_2")].toSpliced(place, 0, refund(240, "call_wrong"));
      const outcome = await run([{ calls }, done]);
      expect(outcome.ran).toEqual([]);
      const results = outcome.requests[1].turns.slice(-3);
      expect(results.map(({ callId }) => callId)).toEqual(calls.map(({ id }) => id));
      expect(json(results)).toContain(FEEDBACK);
      expectNoTrace(outcome, "call_side", "call_wrong");
    });

    test("tells the gate that a call failed", async () => {
      const { gate, guard } = await spiedGate();
      const fail = () => {
        throw new Error("the bank is closed");
      };
      await run([right, done], { gate, tools: returnsDesk.tools.map((tool) => ({ ...tool, run: fail })) });
      const results = readMessages(guard.mock.calls[1][0].messages).filter(({ role }) => role === "tool");
      expect(results).toMatchObject([
        { isError: false, call: { name: "get_order" } },
        { isError: true, call: { name: "refund_order" } },
      ]);
    });

    test("retries a give-up in text with a user message", async () => {
      const giveUp = "I cannot help with this.";
      const outcome = await run([{ text: giveUp }, { text: "You would get $204." }], { gate: await openHandoffGate() });
      expect(outcome.requests[1].turns.slice(-2)).toMatchObject([
        { role: "assistant", text: giveUp },
        { role: "user", text: expect.stringContaining("Tell the customer the amount") },
      ]);
      expect(outcome).toMatchObject({ text: "You would get $204.", usage: usageOf(2) });
      expectNoTrace(outcome, giveUp, "Tell the customer the amount");
    });

    test("keeps a provider's opaque fields, in the retry and in the history", async (context) => {
      needs("opaque", context);
      const outcome = await run([{ ...wrong(), opaque: "opaque-1" }, { ...right, opaque: "opaque-2" }, done]);
      expect(outcome.requests[1].native).toContain("opaque-1");
      expect(outcome.requests[2].native).toContain("opaque-2");
      expectNoTrace(outcome, "opaque-1");
    });

    const signed = (reply, n) => ({ ...reply, thinking: { text: `thought-${n}`, signature: `signature-${n}` } });

    test("keeps signed thinking, except where it was signed over the feedback", async (context) => {
      needs("thinking", context);
      const outcome = await run([
        signed({ calls: [lookUp("call_again")] }, 0),
        signed(wrong(), 1),
        signed(right, 2),
        done,
      ]);
      expect(outcome.requests[2].native).toContain("signature-1");
      expect(outcome.requests[3].native).toContain("signature-0");
      expect(outcome.requests[3].native).not.toContain("signature-2");
      expectNoTrace(outcome, "signature-1", "thought-1", "signature-2", "thought-2");
    });

    test("keeps the thinking of a revised tool turn for a model with a manual budget", async (context) => {
      needs("thinking", context);
      const { requests } = await run([signed(wrong(), 1), signed(right, 2), done], { manualThinking: true });
      expect(requests[2].native).toContain("signature-2");
    });

    const reasoned = (reply, text, n) => ({ ...reply, reasoning: { text, id: `rs_${n}`, encrypted: `sealed-${n}` } });

    test.for([false, true])(
      "blanks a revised reply's unsigned reasoning, and keeps its opaque fields (manual budget: %s)",
      async (manualThinking, { skip }) => {
        skip(!driver.carriesReasoning, "fetch-reasoning.test.ts covers the wire formats");
        const revised = reasoned(signed(right, 2), `I was told: ${FEEDBACK}.`, 2);
        const outcome = await run([wrong(), revised, reasoned(done, "All is settled.", 3)], { manualThinking });
        expectNoTrace(outcome, FEEDBACK);
        const { native } = outcome.requests[2];
        expect(native).not.toContain(FEEDBACK);
        for (const kept of ["rs_2", "sealed-2", right.text]) expect(native).toContain(kept);
        for (const kept of ["thought-2", "signature-2"]) expect(native.includes(kept), kept).toBe(manualThinking);
        for (const kept of [outcome.stored, outcome.client]) expect(kept).toContain("All is settled.");
      },
    );

    test("leaves a revised call's argument named reasoning alone", async () => {
      const parameters = {
        type: "object",
        properties: { order_id: { type: "string" }, reasoning: { type: "string" } },
      };
      const tools = returnsDesk.tools.map((tool) => (tool.name === "get_order" ? { ...tool, parameters } : tool));
      const call = { ...lookUp("call_again"), args: { order_id: "T-4172", reasoning: "To see the price." } };
      const { requests } = await run([wrong(), { calls: [call] }, done], { tools });
      expect(requests[2].turns.at(-2).calls).toEqual([call]);
    });

    test("stops when aborted during the check", async () => {
      const controller = new AbortController();
      const ask = () => new Promise(() => controller.abort());
      const gate = await openGate({ judge: { ask } });
      const { running, ran, requests } = await start(driver, [right, done], {
        stream,
        gate,
        signal: controller.signal,
      });
      await expect(running).rejects.toThrow(/abort/i);
      expect(ran).toEqual([]);
      expect(requests).toHaveLength(1);
    });

    test("stops the retry's request when aborted", async () => {
      const controller = new AbortController();
      const abort = () => {
        controller.abort();
        return right;
      };
      const { running, ran, requests } = await start(driver, [wrong(), abort], { stream, signal: controller.signal });
      await expect(running).rejects.toThrow(/abort/i);
      expect(requests[1].signal?.aborted).toBe(true);
      expect(ran).toEqual([]);
    });

    test("fails when the retry fails, and does not fall back on the flagged call", async () => {
      const { running, ran, requests } = await start(driver, [wrong()], { stream });
      await expect(running).rejects.toThrow();
      expect(requests[1].native).toContain(FEEDBACK);
      expect(ran).toEqual([]);
    });

    test("in shadow mode, shows the gate each reply and changes nothing", async () => {
      const gate = await shadowGate();
      const check = spyOn(gate, "check");
      const outcome = await run([wrong(), done], { gate });
      expect(outcome).toMatchObject({ ran: [{ refund_order: 240 }], text: done.text, usage: usageOf(2) });
      await vi.waitFor(() => expect(check).toHaveBeenCalledTimes(2));
      const { findings } = await (await codeGate()).check(check.mock.calls[0][0]);
      expect(findings.map(({ id }) => id)).toContain("wrong_amount");
    });

    if (!stream) return;

    test("in shadow mode, passes text on before the reply has ended", async () => {
      let onText;
      const pause = new Promise((resolve) => {
        onText = resolve;
      });
      const { text } = await run([{ ...done, pause }], { gate: await shadowGate(), onText });
      expect(text).toBe(done.text);
    }, 10_000);
  });
}

/** The driver's request is refused with its cause. In shadow mode it goes through, with one warning. */
export async function expectRefusal(driver: Driver, cause: string, stream: boolean) {
  await expect(play(driver, [], { stream })).rejects.toThrow(`cannot check a request with ${cause}`);
  const warn = spyOn(process, "emitWarning").mockImplementation(() => {});
  // A new object, since a gate warns only once.
  const gate = new Proxy(await shadowGate(), {
    get: (real, key) => (key === "check" ? real.check.bind(real) : real[key]),
  });
  const { text } = await play(driver, [done], { stream, gate });
  expect(text).toBe(done.text);
  expect(warn.mock.calls).toEqual([[expect.stringContaining(cause), "KevgateWarning"]]);
}
