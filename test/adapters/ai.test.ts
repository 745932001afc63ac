import { experimental_toolCaller, jsonSchema, Output, tool } from "ai";
import { describe, expect, test } from "vitest";
import { aiDriver, aiDriverWith } from "./ai-driver.js";
import { adapterSuite, done, expectRefusal, json, play, right, spiedGate, wrong } from "./suite.js";

adapterSuite(aiDriver);

const withOptions = (extra) => aiDriverWith((options) => ({ ...options, ...extra }));
const providerTool = (id, extra = {}) => ({ type: "provider", id, args: {}, inputSchema: jsonSchema({}), ...extra });
const withTools = (tools) => aiDriverWith((options) => ({ ...options, tools: { ...options.tools, ...tools } }));

/** With the definition that `@ai-sdk/code-mode` gives it. */
const program = tool({
  description: "Execute code-mode TypeScript in an isolated sandbox.",
  inputSchema: jsonSchema({ type: "object", properties: { js: { type: "string" } }, required: ["js"] }),
});
const withCodeMode = aiDriverWith((options) => ({
  ...options,
  tools: { ...options.tools, run: experimental_toolCaller(program, { type: "local", bind: () => program }) },
  experimental_toolCallers: { refund_order: ["run"] },
}));
const compacted = aiDriverWith(({ messages: [first, reply, ...rest], ...options }) => ({
  ...options,
  messages: [first, { ...reply, content: [{ type: "custom", kind: "openai.compaction" }, ...reply.content] }, ...rest],
}));

describe.each([false, true])("ai (streamed: %s)", (stream) => {
  const search = (toolCallId) => [
    { type: "tool-call", toolCallId, toolName: "search", input: "{}", providerExecuted: true },
    { type: "tool-result", toolCallId, toolName: "search", result: { found: `page for ${toolCallId}` } },
  ];

  test("takes a call that the provider ran for done, and does not answer it", async () => {
    const { gate, guard } = await spiedGate();
    const script = [{ ...wrong(), native: search("search_1") }, { ...right, native: search("search_2") }, done];
    const { ran, requests } = await play(withTools({ search: providerTool("test.search") }), script, { stream, gate });
    expect(ran).toEqual([{ refund_order: 204 }]);
    expect(requests[1].native).toContain("page for search_1");
    expect(json(guard.mock.calls[1][0].messages)).toContain("page for search_2");
  });

  test("checks a provider's tool that runs here", async () => {
    const { gate, guard } = await spiedGate();
    const driver = withTools({ bash: providerTool("anthropic.bash", { execute: async () => "ok" }) });
    await play(driver, [{ calls: [{ id: "call_bash", name: "bash", args: { command: "ls" } }] }, done], {
      stream,
      gate,
    });
    const { attempts } = await guard.mock.results[0].value;
    expect(attempts[0].verdict.calls).toMatchObject([{ tool: "bash", outcome: "pass" }]);
  });

  test("sends malformed arguments back as an object", async () => {
    const native = [{ type: "tool-call", toolCallId: "call_cut", toolName: "refund_order", input: '{"order_id": "T' }];
    const { requests } = await play(aiDriver, [{ native }, done], { stream });
    expect(requests[1].turns.slice(-2)).toMatchObject([
      { calls: [{ args: {} }] },
      { text: expect.stringContaining("JSON") },
    ]);
  });

  test("keeps encrypted reasoning on a revised reply, whose calls the provider ties to it", async () => {
    const native = [
      { type: "reasoning", text: "", providerMetadata: { openai: { reasoningEncryptedContent: "sealed" } } },
    ];
    const { requests } = await play(aiDriver, [wrong(), { ...right, native }, done], { stream });
    expect(requests[2].native).toContain("sealed");
  });

  const sketch = (words) => ({
    type: "reasoning-file",
    mediaType: "image/png",
    data: { type: "data", data: btoa(words) },
  });

  test("sends a discarded reply's reasoning files and custom parts back, and keeps neither", async () => {
    const native = [sketch("full price"), { type: "custom", kind: "test.marker" }];
    const { requests, stored, client } = await play(aiDriver, [{ ...wrong(), native }, right, done], { stream });
    for (const mark of [btoa("full price"), "test.marker"]) {
      expect(requests[1].native).toContain(mark);
      expect(stored + client).not.toContain(mark);
    }
  });

  test("removes the reasoning files of a revised reply only", async () => {
    const script = [wrong(), { ...right, native: [sketch("feedback")] }, { ...done, native: [sketch("farewell")] }];
    const { stored, client } = await play(aiDriver, script, { stream });
    expect(stored + client).not.toContain(btoa("feedback"));
    expect(stored).toContain(btoa("farewell"));
  });

  test("lets a structured answer through, and makes up none for a held write", async () => {
    const driver = withOptions({ output: Output.object({ schema: jsonSchema({ type: "object" }) }) });
    const { text } = await play(driver, [wrong(), right, { text: '{"refunded":204}' }], { stream });
    expect(text).toBe('{"refunded":204}');
    // A stream raises this only where its output is read.
    if (!stream) await expect(play(driver, [wrong(), wrong(), wrong()])).rejects.toThrow("No object generated");
  });

  test.each([
    ["previousResponseId", withOptions({ providerOptions: { openai: { previousResponseId: "resp_1" } } })],
    ["conversation", withOptions({ providerOptions: { openai: { conversation: "conv_1" } } })],
    ["mcpServers", withOptions({ providerOptions: { anthropic: { mcpServers: [{ name: "orders" }] } } })],
    ["openai.mcp", withTools({ orders: providerTool("openai.mcp") })],
    ["code mode", withCodeMode],
    ["a compacted history", compacted],
  ])("refuses %s, except in shadow mode", (cause, driver) => expectRefusal(driver, cause, stream));
});
