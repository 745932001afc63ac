import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, describe, expect, test, vi } from "vitest";
import { gatedFetch } from "../../src/adapters/fetch.js";
import { openGate } from "../gate/fixtures.js";
import { returnsDesk } from "./driver.js";
import { anthropic } from "./fetch-anthropic-driver.js";
import { codeGate, formats, modes, setUp, slowGate } from "./fetch-setup.js";
import { done, right, wrong } from "./suite.js";

const limited = (headers = {}) =>
  Response.json(
    { error: { type: "rate_limit_error", message: "Slow down" } },
    { status: 429, headers: { "retry-after": "0", "x-ratelimit-remaining-tokens": "0", ...headers } },
  );

/** Answers once the client has had its headers. */
const late = (reply) => () => sleep(20, reply);
const impatient = { headers: { "x-stainless-timeout": "0" } };

afterEach(() => vi.useRealTimers());

/** Passes every reply, the first only after the client's timeout. */
function slowAtFirst() {
  const signals = [];
  async function guard({ messages, signal }, propose) {
    const isFirst = signals.push(signal) === 1;
    const message = await propose(messages, { retry: undefined, signal });
    if (isFirst) await sleep(1200, undefined, { signal });
    return { status: "passed", message, attempts: [] };
  }
  return { guard, signals };
}

describe.concurrent.each(modes)("$name, with a hold longer than the client's timeout", ({ format, stream }) => {
  // Without a stream, the timeout runs on while the body is read. OpenAI's client then asks again, whatever it is told.
  const repeats = !stream && format !== anthropic;

  test(repeats ? "drops the first check, and answers the repeat" : "sends the request once", async ({ expect }) => {
    const gate = slowAtFirst();
    const { ask, sent } = await setUp(format, [right, right], { gate, stream, client: { timeout: 900 } });
    if (format === anthropic && !stream) await expect(ask()).rejects.toThrow(/timed out/i);
    else expect(format.read(await ask()).calls).toEqual(right.calls);
    expect(sent).toHaveLength(repeats ? 2 : 1);
    if (repeats) expect(gate.signals[0].aborted).toBe(true);
  });
});

describe.each(modes)("$name", ({ format, stream }) => {
  test.each([
    ["first", []],
    ["second", [wrong()]],
  ])("passes on an error of the %s request, with its headers", async (_, before) => {
    const { ask } = await setUp(format, [...before, limited()], { stream, client: { maxRetries: 0 } });
    const error = await ask({ timeout: 60_000 }).catch((thrown) => thrown);
    expect(error).toMatchObject({ status: 429, message: expect.stringContaining("Slow down") });
    expect(error.headers.get("x-ratelimit-remaining-tokens")).toBe("0");
  });

  test("reports an error that comes after the headers", async () => {
    const { ask, sent } = await setUp(format, [wrong(), late(limited({ "x-should-retry": "false" }))], { stream });
    await expect(ask(impatient)).rejects.toThrow("Slow down");
    expect(sent).toHaveLength(1);
  });

  test("waits out a rate limit that the client can no longer see", async () => {
    const { ask, sent } = await setUp(format, [wrong(), late(limited()), right], { stream });
    expect(format.read(await ask(impatient))).toMatchObject({ calls: right.calls, input: 200 });
    expect(sent).toHaveLength(1);
  });

  test("sends only keep-alives until the verdict", async () => {
    const slow = await slowGate();
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    const reader = (await (await setUp(format, [right], { gate: slow.gate, stream })).post(impatient)).body.getReader();
    const next = async () => Buffer.from((await reader.read()).value).toString();
    vi.advanceTimersByTime(5000);
    expect(await next()).toBe(stream ? ": keep-alive\n\n" : " ");
    slow.release();
    expect(await next()).toContain("call_right");
    expect(vi.getTimerCount()).toBe(0);
  });

  test("cancels the judge and the provider when the client lets go of the body", async () => {
    const slow = await slowGate();
    const { post, seen } = await setUp(format, [right], { gate: slow.gate, stream });
    const response = await post(impatient);
    await vi.waitFor(() => expect(slow.signal).toBeDefined());
    await response.body.cancel();
    await vi.waitFor(() => expect([slow.signal.aborted, seen[0].signal.aborted]).toEqual([true, true]));
  });

  test("fails the body when aborted after the headers", async () => {
    const controller = new AbortController();
    const { post } = await setUp(format, [right], { gate: (await slowGate()).gate, stream });
    const response = await post({ ...impatient, signal: controller.signal });
    controller.abort();
    await expect(response.text()).rejects.toThrow(/abort/i);
  });

  test("says at once that the gate is closed", async () => {
    const gate = await openGate();
    await gate.close();
    const { ask, sent } = await setUp(format, [right], { gate, stream });
    await expect(ask()).rejects.toThrow("the gate is closed");
    expect(sent).toHaveLength(1);
  });
});

describe.each(formats)("$name", (format) => {
  test("leaves a lost connection to the client", async () => {
    const cause = new TypeError("fetch failed");
    const fetch = gatedFetch(codeGate, { fetch: () => Promise.reject(cause) });
    const asking = format.ask({ fetch, maxRetries: 0 }, format.request(returnsDesk), { stream: false });
    await expect(asking).rejects.toMatchObject({ cause });
  });

  test("passes on an error that comes with the status 200", async () => {
    const { post } = await setUp(format, [Response.json({ error: { message: "No credit" } })]);
    expect(await (await post()).json()).toEqual({ error: { message: "No credit" } });
  });

  test("in shadow mode, checks a stream that the client leaves at its last event", async () => {
    const gate = await openGate({ shadow: true, onDecision() {} });
    const check = vi.spyOn(gate, "check");
    const reader = (await (await setUp(format, [done], { gate, stream: true })).post()).body.getReader();
    await reader.read();
    await reader.cancel();
    expect(check.mock.calls.map(([{ proposal }]) => proposal.content)).toEqual([done.text]);
  });
});
