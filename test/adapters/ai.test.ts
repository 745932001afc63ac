import { jsonSchema, Output } from "ai";
import { describe, expect, test } from "vitest";
import { aiDriver, aiDriverWith } from "./ai-driver.js";
import { adapterSuite, done, expectRefusal, json, play, right, spiedGate, wrong } from "./suite.js";

adapterSuite(aiDriver);

const withOptions = (extra) => aiDriverWith((options) => ({ ...options, ...extra }));
const providerTool = (id, extra = {}) => ({ type: "provider", id, args: {}, inputSchema: jsonSchema({}), ...extra });
const withTools = (tools) => aiDriverWith((options) => ({ ...options, tools: { ...options.tools, ...tools } }));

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
  ])("refuses %s, except in shadow mode", (cause, driver) => expectRefusal(driver, cause, stream));
});
