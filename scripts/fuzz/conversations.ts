// The readers of conversations, tool definitions, transcripts and decision records.

import assert from "node:assert/strict";
import { fromAnthropic } from "../../src/conversation/anthropic.js";
import type { Fields } from "../../src/conversation/chat-builder.js";
import { callsOf } from "../../src/conversation/message.js";
import { readMessages } from "../../src/conversation/openai.js";
import { fromResponses } from "../../src/conversation/responses.js";
import { readTools } from "../../src/conversation/tools.js";
import { readEpisode } from "../../src/evaluation/episode.js";
import { standardSchema } from "../../src/gate/checks/schema-dialects.js";
import { decide } from "../../src/gate/decide.js";
import { readRecord } from "../../src/gate/record.js";
import { type Target, target } from "./mutator.js";

const text = { type: "text", text: "Hi" };
const chat = [
  { role: "user", content: [text, { type: "image_url" }] },
  { role: "assistant", content: null, tool_calls: [{ id: "c", function: { name: "f", arguments: '{"a":1}' } }] },
  { role: "tool", tool_call_id: "c", content: '{"error":"no"}' },
];
const legacy = [
  { role: "assistant", function_call: { name: "f", arguments: { a: 1 } } },
  { role: "function", name: "f", content: { b: [2] } },
];
const anthropic = [
  { role: "assistant", content: [{ type: "thinking" }, text, { type: "tool_use", id: "c", name: "f", input: {} }] },
  {
    role: "user",
    content: [{ type: "tool_result", tool_use_id: "c", content: [{ type: "search_result", content: [text] }] }],
  },
];
const responses = [
  { role: "user", content: [{ type: "input_text", text: "Hi" }] },
  { type: "function_call", call_id: "c", name: "f", arguments: "{}" },
  { type: "function_call_output", call_id: "c", output: "ok" },
  { type: "mcp_call", id: "m", name: "g", arguments: "{}", error: { code: 1 } },
];
const schema = { type: "OBJECT", properties: { a: { nullable: true, anyOf: [{ exclusiveMinimum: true }] } } };
const tools = [
  [
    { type: "function", function: { name: "f", parameters: schema } },
    { name: "g", inputSchema: {}, annotations: {} },
  ],
];
const simulation = {
  task_id: "1",
  reward_info: {
    reward: 1,
    db_check: { db_match: true },
    action_checks: [{ action: { name: "f", arguments: { a: [1] }, compare_args: ["a"] } }],
  },
  messages: [
    { role: "assistant", tool_calls: [{ id: "c", name: "f", arguments: { a: [1] } }] },
    { role: "tool", id: "c", content: "ok", error: false, requestor: "assistant" },
    { role: "user", content: "###STOP###" },
  ],
};
const step = [
  { role: "assistant", content: [{ f: "{}" }] },
  { role: "tool", content: "ok" },
];
const bfcl = {
  id: "a_1",
  valid: false,
  inference_log: [{ begin_of_turn_query: [{ role: "user", content: "Hi" }], step_0: step }],
};
const logs = [
  { request: { body: { messages: chat.slice(0, 1) } }, response: { created: 1, choices: [{ message: chat[1] }] } },
  { request_body: JSON.stringify({ input: "Hi" }), response_body: { output: responses.slice(1, 2) } },
  {
    messages: anthropic,
    system: "Be",
    now: "2026-03-12",
    reward: 0,
    writeLabels: [{ toolCallId: "c", label: "right" }],
  },
];
const remark = { id: "a.b", text: "b", lines: [1] };
const call = { id: "c", name: "f" };
const record = {
  version: 1,
  findings: [{ source: "judge" }],
  evidence: [
    {
      check: "write",
      index: 0,
      call,
      derived: { facts: [], violations: [remark] },
      answers: [{ ...remark, badIf: "no", probability: 0 }],
    },
    { check: "turn", nextCall: { f: 0.9 }, judgeFailure: "down", deriveFailure: "threw", state: { leftOut: 1 } },
  ],
};

const listIn = (value: unknown): Fields[] => (Array.isArray(value) ? value.map((item) => Object(item)) : []);

/** Whatever is read must show every call that the input holds. */
function reader<Input>(
  samples: Input[],
  convert: (input: Input) => unknown,
  callsIn: (input: Input) => unknown[],
): Target {
  return target(
    (m) => m.value(samples),
    (input, passed) => {
      const messages = convert(input);
      if (messages !== input) passed();
      assert.equal(callsOf(readMessages(messages)).length, callsIn(input).length);
    },
  );
}

const episodes = (samples: unknown[]): Target => target((m) => m.value(samples), readEpisode);
const records = [record];

export const conversationTargets: Record<string, Target> = {
  chat: reader(
    [chat, legacy],
    (messages) => messages,
    (messages) =>
      listIn(messages).flatMap(({ tool_calls, function_call }) => [
        ...listIn(tool_calls),
        ...(Object(function_call).name ? [1] : []),
      ]),
  ),
  anthropic: reader([{ system: [text], messages: anthropic }], fromAnthropic, ({ messages }) =>
    listIn(messages).flatMap(({ role, content }) =>
      listIn(content).filter(({ type }) => role === "assistant" && type === "tool_use"),
    ),
  ),
  responses: reader([{ instructions: "Be", input: responses }], fromResponses, ({ input }) =>
    listIn(input).filter(({ type }) => type === "function_call" || type === "mcp_call"),
  ),
  tools: target(
    (m) => m.value(tools),
    (input) => [...readTools(input).values()].map(({ schema }) => standardSchema(schema)),
  ),
  tau2: episodes([simulation]),
  bfcl: episodes([bfcl]),
  "message-logs": episodes(logs),
  "decision-records": target(
    (m) => m.value(records),
    (input) => decide(readRecord(input).evidence, { judgeName: "a judge" }),
  ),
};
