import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { replay } from "../../src/evaluation/replay/replay.js";
import { OverloadError } from "../../src/index.js";
import { kevgate } from "../cli/kevgate.js";
import {
  call,
  editedBundle,
  exampleBundle,
  idsOf,
  messages,
  now,
  openGate,
  propose,
  refund,
  scratchFile,
  scriptedJudge,
} from "../gate/fixtures.js";

const right = propose(refund(204));
const never = () => new Promise(() => {});

/** The URL of a judge on a server of this test's own. */
async function served(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, retries: 0 };
}

function useFakeClock() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
}

test.each([
  ["throws", () => ({ ask: () => JSON.parse("") }), "JSON"],
  ["returns nothing", () => ({ ask: async () => {} }), "answers"],
  ["is overloaded", () => ({ ask: () => Promise.reject(new OverloadError("the queue is full")) }), "queue is full"],
  ["answers NaN", () => scriptedJudge({ "intent.request": Number.NaN }), "no probability"],
  ["counts NaN tokens", () => ({ ...scriptedJudge(), countTokens: async () => Number.NaN }), "NaN tokens"],
  ["drops the connection", () => served(({ socket }) => socket.destroy()), "failed"],
  ["answers 429", () => served((_, response) => response.writeHead(429).end()), "429"],
  ["sends NaN", () => served((_, response) => response.end('{"answers":{"agreed":{"noul":NaN}}}')), "not JSON"],
  ["never responds", async () => ({ ...(await served(() => {})), timeoutMs: 20 }), "within 20 ms"],
])("a judge that %s holds the write", async (_, judge, reason) => {
  const gate = await openGate({
    bundle: undefined,
    judge: await judge(),
    disable: ["grounding"],
    budgets: { write: 0 },
  });
  const { status, message, attempts } = await gate.guard({ messages, now }, () => right);
  expect([status, message.tool_calls]).toEqual(["held", undefined]);
  expect(attempts[0].verdict).toMatchObject({
    outcome: "error",
    findings: [{ text: expect.stringContaining(reason) }],
  });
});

test.each(["ask", "countTokens"])(
  "your own judge that hangs in %s meets a deadline that grows with the state",
  async (method) => {
    useFakeClock();
    const hang = vi.fn(never);
    const gate = await openGate({ bundle: undefined, judge: { ...scriptedJudge(), [method]: hang } });
    const checks = ["", "x".repeat(10_000)].map((content) =>
      gate.check({ messages: [{ role: "user", content }], proposal: propose(call("note", {})) }),
    );
    await vi.waitUntil(() => hang.mock.calls.length === 2);
    vi.advanceTimersByTime(3_600_000);
    const secondsOf = ({ outcome, findings }) => [outcome, Math.floor(findings[0].text.match(/(\d+) ms/)[1] / 1000)];
    expect((await Promise.all(checks)).map(secondsOf)).toEqual([
      ["error", 100],
      ["error", 300],
    ]);
  },
);

test("a replay gives your own judge that deadline too", async () => {
  useFakeClock();
  const ask = vi.fn(never);
  const replayed = replay({ episodes: [scratchFile([right])], judge: { ask }, now });
  await vi.waitUntil(() => ask.mock.calls.length > 0, { timeout: 60_000 });
  vi.advanceTimersByTime(3_600_000);
  expect((await replayed).summary.errors).toBe(1);
});

test("closing the gate ends a check on a hung judge, and leaves no timer", async () => {
  useFakeClock();
  const ask = vi.fn(never);
  const gate = await openGate({ bundle: undefined, judge: { ask } });
  const checking = gate.check({ messages, proposal: right, now }).catch((error) => error.message);
  await vi.waitUntil(() => ask.mock.calls.length > 0);
  await gate.close();
  expect([await checking, vi.getTimerCount()]).toEqual(["the gate is closed", 0]);
});

test("a sandbox worker that is killed fails the check in hand, and is replaced", async () => {
  const workers = [];
  const keep = (worker) => workers.push(worker);
  process.on("worker", keep);
  onTestFinished(() => process.off("worker", keep));
  const code = `function derive({ amount }) {
    if (amount === 1) [].indexOf.call({ length: 2 ** 50 }, 1);
    return { violations: [{ id: "ran", text: "It ran.", lines: [1] }] };
  }`;
  const gate = await openGate({ bundle: editedBundle({ "tools/refund_order.js": code }) });
  const check = (amount) => gate.check({ messages, proposal: propose(refund(amount)), now });

  const sent = vi.spyOn(MessagePort.prototype, "postMessage");
  onTestFinished(() => sent.mockRestore());
  const checking = check(1);
  await vi.waitUntil(() => sent.mock.calls.length > 0);
  await workers.at(-1).terminate();
  expect(await checking).toMatchObject({ outcome: "error", findings: [{ text: expect.stringContaining("exited") }] });
  expect(idsOf(await check(2))).toEqual(["code:ran"]);

  const killed = workers.length;
  await Promise.all(workers.map((worker) => worker.terminate()));
  expect(idsOf(await check(2))).toEqual(["code:ran"]);
  expect(workers.length).toBeGreaterThan(killed);
});

test.skipIf(!existsSync("/dev/full"))("a full disk under the log stops the write", async () => {
  const gate = await openGate({ bundle: undefined, log: "/dev/full" });
  await expect(gate.guard({ messages, now }, () => right)).rejects.toThrow(
    "cannot record the decision in /dev/full: ENOSPC",
  );
  const file = scratchFile({ now, messages: [...messages, right] });
  expect(await kevgate("check", file, "--bundle", exampleBundle, "--no-judge", "--log", "/dev/full")).toEqual({
    status: 3,
    stdout: "",
    stderr: expect.stringContaining("ENOSPC"),
  });
});
