import { describe, expect, onTestFinished, test, vi } from "vitest";
import { gatedFetch } from "../../src/adapters/fetch.js";
import { openGate } from "../gate/fixtures.js";
import { anthropic, claude } from "./fetch-anthropic-driver.js";
import { chat, openai } from "./fetch-chat-driver.js";
import { responses } from "./fetch-responses-driver.js";
import { codeGate, formats, setUp, wholeOf } from "./fetch-setup.js";
import { sse } from "./fetch-upstream.js";
import { done, right } from "./suite.js";

const hello = { role: "user", content: "Hello" };

describe.each([false, true])("streamed: %s", (stream) => {
  test.each([
    ["n", chat, { n: 2 }],
    ["custom", chat, { tools: [{ type: "custom", custom: { name: "sql" } }] }],
    ["previous_response_id", responses, { previous_response_id: "resp_1" }],
    ["conversation", responses, { conversation: "conv_1" }],
    ["background", responses, { background: true }],
    ["prompt", responses, { prompt: { id: "pmpt_1" } }],
    ["multi_agent", responses, { multi_agent: { enabled: true } }],
    ["context_management", responses, { context_management: [{ type: "compaction" }] }],
    ["input[0]: this item_reference", responses, { input: [{ type: "item_reference", id: "msg_1" }, hello] }],
    ["input[1]: this item_reference", responses, { input: [hello, { id: "msg_1" }] }],
    ["input[0]: this compaction", responses, { input: [{ type: "compaction", encrypted_content: "x" }, hello] }],
    ["apply_patch", responses, { tools: [{ type: "apply_patch" }] }],
    ["custom", responses, { tools: [{ type: "namespace", name: "db", tools: [{ type: "custom", name: "sql" }] }] }],
    ["MCP server", chat, { tools: [{ type: "mcp", server_label: "shop" }] }],
    ["MCP server", responses, { tools: [{ type: "mcp", server_label: "shop" }] }],
    ["MCP server", anthropic, { mcp_servers: [{ type: "url", name: "shop" }] }],
    ["thread", anthropic, { thread: { type: "continue", previous_message_id: "msg_1" } }],
    ["resumption", anthropic, { resumption: { type: "enabled" } }],
    ["computer_toolset", anthropic, { tools: [{ type: "computer_toolset_20260801" }] }],
    [
      "allowed_callers",
      anthropic,
      { tools: [{ name: "pay", input_schema: {}, allowed_callers: ["code_execution_20260120"] }] },
    ],
  ])("refuses %s, at once and before asking (%#)", async (reason, format, request) => {
    const { ask, sent, seen } = await setUp(format, [done], { stream, request });
    await expect(ask()).rejects.toMatchObject({ status: 400, message: expect.stringContaining(reason) });
    expect([sent.length, seen.length]).toEqual([1, 0]);
  });

  test.each([
    ['"custom" call', chat, ({ choices }) => Object.assign(choices[0].message.tool_calls[0], { type: "custom" })],
    [
      "only from an assistant's tool_calls",
      chat,
      ({ choices }) => Object.assign(choices[0].message, { toolCalls: [{}] }),
    ],
    ['"custom_tool_call" item', responses, ({ output }) => output.push({ type: "custom_tool_call", name: "sql" })],
    ['"mcp_approval_request" item', responses, ({ output }) => output.push({ type: "mcp_approval_request" })],
    ['"new_tool_use" block', anthropic, ({ content }) => content.push({ type: "new_tool_use" })],
  ])("refuses a reply with a call that it does not know: %s", async (reason, format, alter) => {
    const whole = wholeOf(format, right);
    alter(whole);
    const reply = stream ? sse(format.frame(format.events(whole))) : Response.json(whole);
    const { ask, sent } = await setUp(format, [reply], { stream });
    const error = await ask({ timeout: 60_000 }).catch((thrown) => thrown);
    expect((error.error.error ?? error.error).message).toContain(reason);
    expect(sent).toHaveLength(1);
  });

  test("refuses a second choice that nobody asked for", async () => {
    const whole = wholeOf(chat, right);
    const second = { ...whole.choices[0], index: 1 };
    const events = [...chat.events(whole), { choices: [{ index: 1, delta: second.message }] }];
    const reply = stream ? sse(chat.frame(events)) : Response.json({ ...whole, choices: [...whole.choices, second] });
    await expect((await setUp(chat, [reply], { stream })).ask()).rejects.toThrow("only one can be checked");
  });
});

test.each([
  [chat, { n: 1 }],
  [responses, { previous_response_id: null, conversation: null, background: false, store: true }],
])("takes the options at their harmless values (%#)", async (format, request) => {
  expect(format.read(await (await setUp(format, [done], { request })).ask()).text).toBe(done.text);
});

test.each(formats)("$name: refuses a body that is no request, and a reply of another format", async (format) => {
  const other = formats[(formats.indexOf(format) + 1) % formats.length];
  const { post } = await setUp(format, [Response.json(wholeOf(other, right)), new Response("<html>")]);
  for (const body of ["{", "[]", `{"${format.history}": 7}`]) expect((await post({ body })).status).toBe(400);
  expect([(await post()).status, (await post()).status]).toEqual([400, 502]);
});

function clients(gate = codeGate) {
  const provider = vi.fn(async () => Response.json({ data: [] }));
  const options = { fetch: gatedFetch(gate, { fetch: provider }) };
  return { provider, gpt: openai(options), claude: claude(options) };
}

const file = () => new File(["hello"], "hello.txt");

const SIDE_DOORS = [
  ({ gpt }) => gpt.batches.create({}),
  ({ gpt }) => gpt.completions.create({}),
  ({ gpt }) => gpt.beta.threads.createAndRun({}),
  ({ gpt }) => gpt.beta.threads.messages.create("thread_1", {}),
  ({ gpt }) => gpt.responses.retrieve("resp_1"),
  ({ gpt }) => gpt.responses.compact({}),
  ({ gpt }) => gpt.chat.completions.list(),
  ({ gpt }) => gpt.realtime.clientSecrets.create({}),
  ({ gpt }) => gpt.post("/models/gemini:generateContent"),
  ({ gpt }) => gpt.post("/chat/completions/"),
  ({ claude }) => claude.messages.batches.create({ requests: [] }),
  ({ claude }) => claude.post("/v1/sessions"),
];

test.each(SIDE_DOORS)("refuses a route that could carry a call: %s", async (use) => {
  const made = clients();
  await expect(use(made)).rejects.toMatchObject({ status: 400, message: expect.stringContaining("cannot check") });
  expect(made.provider).not.toHaveBeenCalled();
});

test.each([
  ({ gpt }) => gpt.models.list(),
  ({ gpt }) => gpt.models.retrieve("maker/model"),
  ({ gpt }) => gpt.embeddings.create({}),
  ({ gpt }) => gpt.responses.inputTokens.count({}),
  ({ gpt }) => gpt.files.create({ file: file(), purpose: "user_data" }),
  ({ gpt }) => gpt.files.content("file-1"),
  ({ claude }) => claude.models.list(),
  ({ claude }) => claude.messages.countTokens({ messages: [] }),
  ({ claude }) => claude.beta.files.upload({ file: file() }),
])("passes a harmless route: %s", async (use) => {
  const made = clients();
  const response = await use(made).asResponse();
  expect(response).toBe(await made.provider.mock.results.at(-1).value);
});

test("guards a route under any base path and query", async () => {
  const { gated } = await setUp(chat, []);
  const url = "https://provider.invalid/openai/deployments/files/chat/completions?api-version=1";
  expect(await (await gated(url, { method: "post", body: '{"n": 2}' })).text()).toContain("only one choice");
});

test("in shadow mode, refuses nothing, and warns of what it cannot check", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const gate = await openGate({ shadow: true, onDecision() {} });
  const made = clients(gate);
  for (const use of SIDE_DOORS) await use(made);
  expect(made.provider).toHaveBeenCalledTimes(SIDE_DOORS.length);

  const { ask } = await setUp(responses, [right], { gate, request: { previous_response_id: "resp_1" } });
  expect(responses.read(await ask()).calls).toEqual(right.calls);
  expect(warn).toHaveBeenCalledWith(expect.stringContaining("previous_response_id"), "KevgateWarning");
});

test("Anthropic's tool runner goes on without its thread", async () => {
  const provider = vi.fn(async () => Response.json(wholeOf(anthropic, done)));
  const { messages } = claude({ fetch: gatedFetch(codeGate, { fetch: provider }) }).beta;
  const reply = await messages.toolRunner({ model: "scripted", max_tokens: 9, messages: [hello], tools: [] });
  expect(anthropic.read(reply).text).toBe(done.text);
  expect(provider.mock.calls.map(([, { body }]) => JSON.parse(body).thread)).toEqual([undefined]);
});
