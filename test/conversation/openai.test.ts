import { describe, expect, test } from "vitest";
import { readMessages, readProposal } from "../../src/conversation/openai.js";
import { looksLikeError } from "../../src/conversation/tool-error.js";
import { InputError } from "../../src/errors.js";
import { call, propose } from "../gate/fixtures.js";

const result = (id, content, more = {}) => ({ role: "tool", tool_call_id: id, content, ...more });
const pairs = (messages) =>
  readMessages(messages)
    .filter(({ role }) => role === "tool")
    .map(({ call, text }) => `${call?.name}:${text}`);

test("reads content as text, parts or null, and developer as system", () => {
  const parts = [
    { type: "text", text: "a" },
    { type: "image_url", image_url: { url: "data:," } },
  ];
  expect(
    readMessages([
      { role: "developer", content: "rules" },
      { role: "user", content: parts },
      { role: "assistant", content: null, refusal: "no", tool_calls: null, function_call: null },
      {
        role: "assistant",
        content: [
          { type: "thinking", thinking: "hm" },
          { type: "text", text: "b" },
        ],
      },
    ]),
  ).toEqual([
    { role: "system", text: "rules" },
    { role: "user", text: "a\n[image_url]" },
    { role: "agent", text: "no", calls: [] },
    { role: "agent", text: "b", calls: [] },
  ]);
});

test.each([
  [{ a: 1 }, '{"a":1}'],
  ['{"a": 1.0}', '{"a": 1.0}'],
  ["", "{}"],
  [undefined, "{}"],
  ["{broken", "{broken"],
])("reads the arguments %j", (given, text) => {
  expect(readProposal(propose({ function: { name: "f", arguments: given } })).calls).toEqual([
    { id: "", name: "f", arguments: text },
  ]);
});

describe("pairs results with calls", () => {
  test("by id, in any order", () => {
    const calls = propose(call("f", {}, "1"), call("g", {}, "2"));
    expect(pairs([calls, result("2", "x"), result("1", "y")])).toEqual(["g:x", "f:y"]);
  });

  test.each(["", "same"])("in order when every id is %j, past a call that was never answered", (id) => {
    const [unanswered, calls] = [propose(call("old", {}, id)), propose(call("f", {}, id), call("g", {}, id))];
    expect(pairs([unanswered, calls, result(id, "x"), result(id, "y")])).toEqual(["f:x", "g:y"]);
  });

  test("in the legacy function format", () => {
    const legacy = { role: "assistant", function_call: { name: "f", arguments: "{}" } };
    expect(pairs([legacy, { role: "function", name: "f", content: "x" }])).toEqual(["f:x"]);
  });

  test("with none when the id is unknown or was answered already", () => {
    const messages = [propose(call("f", {}, "1")), result("9", "x"), result("1", "y"), result("1", "z")];
    expect(pairs(messages)).toEqual(["undefined:x", "f:y", "undefined:z"]);
  });

  test("whose content is a value", () => {
    const values = [{ a: 1 }, [], [{ type: "file", size: 3 }], 7, [{ type: "text", text: "t" }]];
    const texts = readMessages(values.map((value) => result("1", value))).map(({ text }) => text);
    expect(texts).toEqual(['{"a":1}', "[]", '[{"type":"file","size":3}]', "7", "t"]);
  });
});

test.each([
  ["an Anthropic part", { role: "assistant", content: [{ type: "tool_use", name: "f", input: {} }] }, /"tool_use"/],
  ["an AI SDK part", { role: "assistant", content: [{ type: "tool-call", toolName: "f" }] }, /"tool-call"/],
  ["a custom tool call", propose({ type: "custom", custom: { name: "f", input: "" } }), /only function calls/],
  ["a flat call", propose({ name: "f", args: {} }), /tool_calls\[0\]\.function/],
  ["camel-case calls", { role: "assistant", toolCalls: [call("f", {})] }, /toolCalls/],
  [
    "LangChain's raw calls",
    { role: "assistant", additional_kwargs: { tool_calls: [call("f", {})] } },
    /additional_kwargs\.tool_calls/,
  ],
  [
    "calls as text, two levels down",
    { role: "assistant", a: { b: { toolCalls: '[{"name":"f"}]' } } },
    /a\.b\.toolCalls/,
  ],
  ...[
    { tool_calls: [{ type: "custom", custom: { name: "f", input: "{}" } }] },
    { tool_calls: [{ tool_name: "f", args: {} }] },
    { parts: [{ text: "", functionCall: { name: "f" } }] },
    { parts: [{ type: "tool-f", input: {} }] },
  ].map((raw) => [`the nested ${JSON.stringify(raw)}`, { role: "assistant", raw }, /raw\./]),
  ["more raw calls than were read", { ...propose(call("f", {})), raw: propose(call("f", {}), call("g", {})) }, /raw/],
  ["Gemini parts", { role: "assistant", parts: [{ functionCall: { name: "f" } }] }, /parts/],
  ["a Responses item", { type: "function_call", name: "f", arguments: "{}" }, /role/],
  ["calls under another role", { role: "user", content: "", tool_calls: [call("f", {})] }, /tool_calls/],
  ["a whole completion", { choices: [{ message: propose(call("f", {})) }] }, /role/],
])("refuses %s, which could hide a write", (_, message, reason) => {
  expect(() => readProposal(message)).toThrow(reason);
  expect(() => readMessages([message])).toThrow(InputError);
});

test("names the place of a bad message", () => {
  expect(() => readMessages([{ role: "user", content: "a" }, { role: "robot" }])).toThrow("messages[1].role");
  expect(() => readProposal({ ...propose(call("f", {})), role: "Assistant" })).toThrow("proposal.role");
  expect(() => readProposal({ role: "user", content: "a" })).toThrow("must be an assistant message");
});

test.each([
  ["Error: no such user", true],
  ['"error: quoted by the framework"', true],
  ["ValueError: bad id", true],
  ["Error executing tool f", true],
  ['{"error": "no such file"}', true],
  ['{"isError": true, "content": []}', true],
  ['{"error": null, "id": 1}', false],
  ['{"error": false}', false],
  ['{"log": {"error": "disk full"}}', false],
  ["Error rate: 0.2%", false],
  ["The log has no error: all is well", false],
])("whether %s is an error: %s", (text, isError) => {
  expect(looksLikeError(text)).toBe(isError);
});

test("a result's own is_error comes before its text", () => {
  const read = readMessages([result("1", "gone", { is_error: true }), result("1", "Error: x", { is_error: false })]);
  expect(read.map(({ isError }) => isError)).toEqual([true, false]);
});

test("a count of calls, or a raw copy beside the calls, hides none", () => {
  const extras = {
    usage: { tool_calls: 2, server_tool_use: { web_search_requests: 0 } },
    additional_kwargs: { tool_calls: [] },
    raw: { parts: [{ type: "step-start" }, { text: "Hi", function_call: null }, { thoughtSignature: "a" }] },
    provider_specific_fields: { server_side_tool_invocations: [{ tool_type: "GOOGLE_SEARCH_WEB", args: {} }] },
  };
  expect(readProposal({ role: "assistant", content: "Hi", ...extras }).calls).toEqual([]);
  const calling = propose(call("f", {}));
  expect(readProposal({ ...calling, additional_kwargs: calling }).calls).toHaveLength(1);
});
