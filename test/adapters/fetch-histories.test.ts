import * as fc from "fast-check";
import { expect, test } from "vitest";
import { rewrite } from "../../src/adapters/wire/json-text.js";
import { anthropicProposal, fromAnthropic } from "../../src/conversation/anthropic.js";
import { readMessages } from "../../src/conversation/openai.js";
import { fromResponses } from "../../src/conversation/responses.js";

const text = (words) => ({ type: "text", text: words });
const call = (id, name) => ({ id, name, arguments: '{"id":1}' });

const EXPECTED = [
  { role: "system", text: "Be kind." },
  { role: "user", text: expect.stringMatching(/^See this\.\n\[(input_)?image\]$/) },
  { role: "agent", text: "", calls: [call("m", "remote")] },
  { role: "tool", text: "No such id", isError: true, call: call("m", "remote") },
  { role: "agent", text: "One moment.", calls: [call("a", "find"), call("b", "pay")] },
  { role: "tool", text: "Error: declined", isError: true, call: call("b", "pay") },
  { role: "tool", text: "Found", isError: false, call: call("a", "find") },
  { role: "user", text: "Well?" },
];

test("reads Anthropic's messages", () => {
  const use = (type, id, name) => ({ type, id, name, input: { id: 1 } });
  const agent = [
    { type: "thinking", thinking: "Hm.", signature: "s" },
    use("server_tool_use", "s", "web_search"),
    { type: "web_search_tool_result", tool_use_id: "s", content: [] },
    use("mcp_tool_use", "m", "remote"),
    { type: "mcp_tool_result", tool_use_id: "m", content: [text("No such id")], is_error: true },
    text("One moment."),
    use("tool_use", "a", "find"),
    use("tool_use", "b", "pay"),
  ];
  const answers = [
    { type: "tool_result", tool_use_id: "b", content: "Error: declined", is_error: false },
    { type: "tool_result", tool_use_id: "a", content: [{ type: "search_result", content: [text("Found")] }] },
    text("Well?"),
  ];
  const messages = [
    { role: "user", content: [text("See this."), { type: "image", source: {} }] },
    { role: "assistant", content: agent },
    { role: "user", content: answers },
  ];
  expect(readMessages(fromAnthropic({ system: [text("Be kind.")], messages }))).toEqual(EXPECTED);
  expect(readMessages([anthropicProposal(agent)])).toEqual([EXPECTED[4]]);
});

test("reads the items of the Responses API", () => {
  const use = (call_id, name) => ({ type: "function_call", id: `fc_${call_id}`, call_id, name, arguments: '{"id":1}' });
  const input = [
    { role: "user", content: [{ type: "input_text", text: "See this." }, { type: "input_image" }] },
    { type: "reasoning", id: "rs_1", summary: [] },
    { type: "web_search_call", id: "ws_1" },
    { type: "mcp_call", ...call("m", "remote"), error: "No such id" },
    { type: "message", role: "assistant", content: [{ type: "output_text", text: "One moment." }] },
    use("a", "find"),
    use("b", "pay"),
    { type: "function_call_output", call_id: "b", output: "Error: declined" },
    { type: "function_call_output", call_id: "a", output: [{ type: "input_text", text: "Found" }] },
    { role: "user", content: "Well?" },
  ];
  expect(readMessages(fromResponses({ instructions: "Be kind.", input }))).toEqual(EXPECTED);
  expect(fromResponses({ input: "Hello" })).toEqual([{ role: "user", content: "Hello" }]);
});

test.each([
  [() => fromAnthropic({ messages: [{ role: "tool", content: "x" }] }), "messages[0].role"],
  [() => fromAnthropic({ messages: [{ role: "assistant", content: "", tool_calls: [{}] }] }), "messages[0].tool_calls"],
  [() => fromAnthropic({ messages: [{ role: "user", content: 7 }] }), "messages[0]"],
  [() => fromResponses({ input: [{ role: "assistant", content: "", tool_calls: [{}] }] }), "input[0].tool_calls"],
  [() => fromResponses({ input: [{ type: "shell_call" }] }), "input[0]"],
])("names the place of what it cannot read (%#)", (read, place) => {
  expect(read).toThrow(place);
});

test("rewritten JSON means the changed value", async () => {
  const object = fc.dictionary(fc.constantFrom("a", "b", "1"), fc.jsonValue({ maxDepth: 2 }));
  const holds = (before, edits, indent) => {
    const source = JSON.stringify(before, null, indent);
    const value = JSON.parse(source);
    for (const changed of [edits, { ...value, ...edits }]) {
      expect(JSON.parse(rewrite({ text: source, value }, changed))).toEqual(JSON.parse(JSON.stringify(changed)));
    }
  };
  await fc.assert(fc.property(object, object, fc.nat(2), holds), { seed: 1, numRuns: 300 });
});
