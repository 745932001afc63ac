import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, test, vi } from "vitest";
import { openGate, repoPath } from "../gate/fixtures.js";
import { lookUp, refund, returnsDesk } from "./driver.js";
import { anthropic, driver as anthropicDriver } from "./fetch-anthropic-driver.js";
import { chat, driver as chatDriver } from "./fetch-chat-driver.js";
import { responses, driver as responsesDriver } from "./fetch-responses-driver.js";
import { formats, modes, setUp, wholeOf } from "./fetch-setup.js";
import { BASE_URL, sse } from "./fetch-upstream.js";
import { adapterSuite, done, FEEDBACK, right, wrong } from "./suite.js";

for (const driver of [chatDriver, responsesDriver, anthropicDriver]) adapterSuite(driver);

const LONG_NUMBER = "12345678901234567890";

describe.each(formats)("$name, bytes", (format) => {
  /** As no JSON.stringify would write it. */
  const oddly = (whole) =>
    JSON.stringify({ ...whole, odd: "@" }, null, 3).replace('"@"', `{"b": 1.0, "2": ${LONG_NUMBER}, "e": "\\u00e9"}`);

  test("passes on an accepted reply as it came", async () => {
    const text = oddly(wholeOf(format, right));
    const headers = { "x-request-id": "r1", "content-encoding": "gzip", "content-length": "9" };
    const response = await (await setUp(format, [new Response(text, { headers })])).post();
    expect(await response.text()).toBe(text);
    expect([...response.headers.keys()]).toEqual(["content-type", "x-kevgate-decision-id", "x-request-id"]);
  });

  test("passes on an accepted stream as it came", async () => {
    const text = `: hello\n\n${format.frame(format.events(wholeOf(format, right)))}`.replaceAll("\n", "\r\n");
    expect(await (await (await setUp(format, [sse(text)], { stream: true })).post()).text()).toBe(text);
  });

  test("changes only the counts in a revised reply", async () => {
    const text = oddly(wholeOf(format, right));
    const response = await (await setUp(format, [wrong(), new Response(text)])).post();
    expect(await response.text()).toBe(text.replace(/(?<=tokens": )\d+/g, (count) => 2 * count));
  });

  test("changes only the counts in a revised stream", async () => {
    const text = format.frame(format.events(wholeOf(format, right))).replaceAll("data: {", 'data: { "odd": 1.0,');
    const response = await (await setUp(format, [wrong(), sse(text)], { stream: true })).post();
    expect(await response.text()).toBe(text.replace(/(?<=tokens":)(100|64|7)/g, (count) => 2 * count));
  });

  test("sends the request as it came, and only appends to it on a retry", async () => {
    const { post, request, seen } = await setUp(format, [wrong(), done]);
    const { [format.history]: history, ...rest } = request;
    const head = `${oddly(rest).slice(0, -2)}, "${format.history}": ${JSON.stringify(history).slice(0, -1)}`;
    await post({
      body: `${head}]}`,
      headers: { authorization: "Bearer k", "content-length": "9", "idempotency-key": "i" },
    });
    const [first, retry] = seen.map(({ init }) => init);
    expect(first.body).toBe(`${head}]}`);
    expect(retry.body.slice(0, head.length)).toBe(head);
    expect(Object.fromEntries(first.headers)).toEqual({ authorization: "Bearer k", "idempotency-key": "i" });
    expect(Object.fromEntries(retry.headers)).toEqual({ authorization: "Bearer k", "idempotency-key": "i-revision-1" });
  });

  test("guards a Request object as well", async () => {
    const { gated, request } = await setUp(format, [wrong(), done]);
    const response = await gated(
      new Request(BASE_URL + format.path, { method: "POST", body: JSON.stringify(request) }),
    );
    expect(await response.text()).toContain(done.text);
  });
});

describe.each(modes)("$name", ({ format, stream }) => {
  test("answers calls whose ids are empty or repeated", async () => {
    const calls = [refund(240, ""), lookUp("same"), lookUp("same")];
    const { ask, seen } = await setUp(format, [{ calls }, done], { stream });
    expect(format.read(await ask()).text).toBe(done.text);
    expect(seen[1].turns.slice(-4).map(({ role }) => role)).toEqual(["assistant", "tool", "tool", "tool"]);
  });

  test("counts a sibling call as pending", async () => {
    const { ask, seen } = await setUp(format, [{ calls: [refund(204, "a"), refund(204, "b")] }, done], { stream });
    expect(format.read(await ask()).calls).toEqual([]);
    expect(seen[1].init.body).toContain("second refund");
  });

  test.each(["functions.refund_order", "Refund_Order"])("holds a write respelled as %s", async (name) => {
    const reply = { calls: [{ ...refund(240, "a"), name }] };
    const { ask } = await setUp(format, [reply, reply, reply], { stream });
    expect(format.read(await ask()).calls).toEqual([]);
  });

  test("ends a held reply as a finished turn", async () => {
    const reply = await (await setUp(format, [wrong(), wrong(), wrong()], { stream })).ask();
    expect(reply.choices?.[0].finish_reason ?? reply.stop_reason ?? reply.status).toMatch(
      /^(stop|end_turn|completed)$/,
    );
  });

  test("passes on a write that a person approves", async () => {
    const gate = await openGate({ onHeld: () => true });
    const { ask } = await setUp(format, [wrong("a"), wrong("b"), wrong("c")], { stream, gate });
    expect(format.read(await ask()).calls).toEqual([refund(240, "c")]);
  });
});

test.each([
  [chat, "required", "auto"],
  [
    chat,
    { type: "allowed_tools", allowed_tools: { mode: "required", tools: [] } },
    { allowed_tools: { mode: "auto", tools: [] } },
  ],
  [responses, "required", "auto"],
  [responses, { type: "allowed_tools", mode: "required", tools: [] }, { mode: "auto", tools: [] }],
  [anthropic, { type: "any", disable_parallel_tool_use: true }, { type: "auto", disable_parallel_tool_use: true }],
])("relaxes tool choice %#, and keeps its limits", async (format, forced, relaxed) => {
  const { ask, seen } = await setUp(format, [wrong(), done], { request: { tool_choice: forced } });
  await ask();
  expect(seen[1].request).toMatchObject({ tool_choice: relaxed });
});

test.each([false, true])("revises a legacy function call (streamed: %s)", async (stream) => {
  const functions = returnsDesk.tools.map(({ name, parameters }) => ({ name, parameters }));
  const whole = wholeOf(chat, done);
  whole.choices[0].message = {
    role: "assistant",
    function_call: wholeOf(chat, wrong()).choices[0].message.tool_calls[0].function,
  };
  const legacy = stream ? sse(chat.frame(chat.events(whole))) : Response.json(whole);
  const request = { tools: undefined, functions, function_call: { name: "refund_order" } };
  const { ask, seen } = await setUp(chat, [legacy, done], { stream, request });
  await ask();
  expect(seen[1].request.function_call).toBe("auto");
  expect(seen[1].request.messages.at(-1)).toEqual({
    role: "function",
    name: "refund_order",
    content: expect.stringContaining(FEEDBACK),
  });
});

test("reads the tools of a namespace, and those that a conversation adds", async () => {
  const gate = await openGate();
  const guard = vi.spyOn(gate, "guard");
  const [read, write] = responses.request(returnsDesk).tools;
  const input = [
    { type: "additional_tools", role: "developer", tools: [write] },
    { role: "user", content: "Hello" },
  ];
  const tools = [{ type: "namespace", name: "shop", tools: [read] }, { type: "web_search" }];
  await (await setUp(responses, [done], { gate, request: { tools, input } })).ask();
  expect(guard.mock.calls[0][0].tools).toEqual([read, write]);
});

test("lets a tool that Anthropic defines take its own arguments", async () => {
  const calls = [{ id: "a", name: "bash", args: { command: "ls" } }];
  const { ask } = await setUp(anthropic, [{ calls }], {
    request: { tools: [{ type: "bash_20250124", name: "bash" }] },
  });
  expect(anthropic.read(await ask()).calls).toEqual(calls);
});

test.each(["openai", "anthropic"])("the %s example ends with the right refund", async (name) => {
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", "tsx", `examples/adapters/${name}.ts`], {
    cwd: repoPath(""),
  });
  expect(stdout).toBe("refund_order ran: $204 for T-4172\nYour refund of $204 is on its way.\n");
});
