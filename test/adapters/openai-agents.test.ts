import { Agent, applyPatchTool, hostedMcpTool, toolNamespace, webSearchTool } from "@openai/agents";
import { describe, expect, test } from "vitest";
import { refund, returnsDesk } from "./driver.js";
import { agentsDriver, agentsDriverWith } from "./openai-agents-driver.js";
import {
  adapterSuite,
  done,
  expectRefusal,
  FEEDBACK,
  json,
  openHandoffGate,
  play,
  right,
  spiedGate,
  wrong,
} from "./suite.js";

adapterSuite(agentsDriver);

const withAgent = (extra) => agentsDriverWith({ agent: (config) => ({ ...config, ...extra }) });
const withTools = (change) => agentsDriverWith({ agent: (config) => ({ ...config, tools: change(config.tools) }) });

describe.each([false, true])("openai-agents (streamed: %s)", (stream) => {
  const billing = new Agent({ name: "Billing", instructions: "You work in billing.", model: "scripted" });
  const transfer = { id: "call_transfer", name: "transfer_to_Billing", args: {} };

  test("takes a hand-off between agents neither for a write nor for a give-up", async () => {
    const script = [{ text: "I cannot help with this, but Billing can.", calls: [transfer] }, done];
    const { requests } = await play(withAgent({ handoffs: [billing] }), script, {
      stream,
      gate: await openHandoffGate(),
    });
    expect(requests[1].turns[0].text).toBe("You work in billing.");
  });

  test("discards a hand-off between agents along with a flagged write", async () => {
    const script = [{ calls: [transfer, refund(240, "call_wrong")] }, done];
    const { requests, ran } = await play(withAgent({ handoffs: [billing] }), script, { stream });
    expect(ran).toEqual([]);
    expect(requests[1].turns[0].text).toBe(returnsDesk.system);
    expect(requests[1].turns.slice(-2)).toMatchObject([
      { callId: "call_transfer", text: expect.stringContaining("did not run") },
      { callId: "call_wrong", text: expect.stringContaining(FEEDBACK) },
    ]);
  });

  test.each([{ namespace: "shop" }, { name: "shop.refund_order" }])("checks a write called with %o", async (naming) => {
    const driver = withTools((tools) => toolNamespace({ name: "shop", description: "The shop.", tools }));
    const script = [240, 204].map((amount) => ({ calls: [{ ...refund(amount, `call_${amount}`), ...naming }] }));
    const { requests, ran } = await play(driver, [...script, done], { stream });
    expect(requests[1].turns.at(-1).text).toContain(FEEDBACK);
    expect(ran).toEqual([{ refund_order: 204 }]);
  });

  test("takes a call that the provider ran for done, and does not answer it", async () => {
    const { gate, guard } = await spiedGate();
    const search = (id) => [{ type: "hosted_tool_call", id, name: "web_search_call", output: `page for ${id}` }];
    const script = [{ ...wrong(), native: search("search_1") }, { ...right, native: search("search_2") }, done];
    const { ran, requests } = await play(
      withTools((tools) => [...tools, webSearchTool()]),
      script,
      { stream, gate },
    );
    expect(ran).toEqual([{ refund_order: 204 }]);
    expect(requests[1].native).toContain("page for search_1");
    expect(json(guard.mock.calls[1][0].messages)).toContain("page for search_2");
  });

  test("tells the gate that a call which a person declined did not run", async () => {
    const declined = { role: "tool", text: "Tool execution was not approved.", callId: "call_0", name: "refund_order" };
    const history = [...returnsDesk.history, { role: "assistant", text: "", calls: [refund(204, "call_0")] }, declined];
    const { gate, guard } = await spiedGate();
    await play(agentsDriver, [done], { stream, history, gate });
    expect(guard.mock.calls[0][0].messages.at(-1)).toMatchObject({ is_error: true });
  });

  test("gives out no id of a response that the provider stored with the feedback", async () => {
    const { stored, client } = await play(agentsDriver, [wrong(), right, done], { stream });
    expect(stored + client).not.toMatch(/resp_[12]/);
    expect(client).toContain("resp_3");
  });

  test("lets a structured answer through, and makes up none for a held write", async () => {
    const schema = {
      type: "object",
      properties: { refunded: { type: "number" } },
      required: [],
      additionalProperties: false,
    };
    const driver = withAgent({ outputType: { type: "json_schema", name: "outcome", strict: false, schema } });
    const { text } = await play(driver, [wrong(), right, { text: '{"refunded":204}' }], { stream });
    expect(text).toEqual({ refunded: 204 });
    await expect(play(driver, [wrong(), wrong(), wrong()], { stream })).rejects.toThrow(/invalid output type/i);
  });

  const mcp = hostedMcpTool({ serverLabel: "orders", connectorId: "connector_orders" });
  const compacted = [{ type: "compaction", encrypted_content: "sealed" }];
  const callModelInputFilter = ({ modelData }) => ({ ...modelData, input: [...compacted, ...modelData.input] });

  test.each([
    ["conversationId", agentsDriverWith({ run: { conversationId: "conv_1" } })],
    ["previousResponseId", agentsDriverWith({ run: { previousResponseId: "resp_0" } })],
    ["previous_response_id", withAgent({ modelSettings: { providerData: { previous_response_id: "resp_0" } } })],
    ["a stored prompt", withAgent({ prompt: { promptId: "pmpt_1" } })],
    ["a compacted history", agentsDriverWith({ run: { callModelInputFilter } })],
    ["the tool hosted_mcp", withTools((tools) => [...tools, mcp])],
    ["the tool apply_patch", withTools((tools) => [...tools, applyPatchTool({ editor: {} })])],
  ])("refuses %s, except in shadow mode", (cause, driver) => expectRefusal(driver, cause, stream));
});
