import OpenAI from "openai";
import { USAGE } from "./driver.js";
import { BASE_URL, driverFor, type Format, halves, requireAnswers, rule } from "./fetch-upstream.js";

const toCall = ({ id, name, args }) => ({ id, type: "function", function: { name, arguments: JSON.stringify(args) } });
const fromCall = ({ id, function: { name, arguments: args } }) => ({ id, name, args: JSON.parse(args) });

function toMessage({ role, text, calls, callId }) {
  if (role === "tool") return { role, content: text, tool_call_id: callId };
  return { role, content: text || null, ...(calls?.length > 0 && { tool_calls: calls.map(toCall) }) };
}

function toTurn({ role, content, tool_calls, function_call, tool_call_id }) {
  rule(tool_calls?.length !== 0, "tool_calls must not be empty");
  rule(typeof content === "string" || tool_calls || function_call, "content is required");
  if (role === "assistant") return { role, text: content ?? "", calls: (tool_calls ?? []).map(fromCall) };
  return role === "tool" ? { role, text: content, callId: tool_call_id } : { role, text: content };
}

export const openai = (options) => new OpenAI({ apiKey: "test", baseURL: `${BASE_URL}/v1`, ...options });

export const chunk = (delta, finish_reason = null) => ({
  id: "chatcmpl-1",
  object: "chat.completion.chunk",
  choices: [{ index: 0, delta, finish_reason }],
});

export const chat: Format = {
  name: "openai, Chat Completions",
  path: "/v1/chat/completions",
  history: "messages",

  request: ({ system, history, tools, forceTool }) => ({
    model: "scripted",
    messages: [{ role: "system", text: system }, ...history].map(toMessage),
    tools: tools.map(({ run: _, ...tool }) => ({ type: "function", function: tool })),
    tool_choice: forceTool && { type: "function", function: { name: forceTool } },
  }),

  ask(clientOptions, request, { stream, onEvent = () => {}, onText = () => {}, ...options }) {
    const { completions } = openai(clientOptions).chat;
    if (!stream) return completions.create(request, options);
    const streaming = completions.stream({ ...request, stream_options: { include_usage: true } }, options);
    return streaming.on("chunk", onEvent).on("content", onText).finalChatCompletion();
  },

  read: ({ choices: [{ message }], usage }) => ({
    text: message.content ?? "",
    calls: (message.tool_calls ?? []).map(fromCall),
    input: usage?.prompt_tokens,
    output: usage?.completion_tokens,
  }),

  append: (reply, results) => [
    reply.choices[0].message,
    ...results.map(({ id, text, failed }) => ({
      role: "tool",
      tool_call_id: id,
      content: failed ? `Error: ${text}` : text,
    })),
  ],

  see: ({ messages, tool_choice = "auto" }) => ({
    turns: requireAnswers(messages.map(toTurn)),
    forced: tool_choice !== "auto" && tool_choice !== "none" && tool_choice.allowed_tools?.mode !== "auto",
  }),

  whole({ text, calls = [], opaque, thinking }) {
    const extra = opaque && { extra_content: { google: { thought_signature: opaque } } };
    const message = {
      role: "assistant",
      content: text ?? null,
      ...(thinking && { reasoning_details: [{ type: "reasoning.text", ...thinking }] }),
      ...(calls.length > 0 && { tool_calls: calls.map((call) => ({ ...toCall(call), ...extra })) }),
    };
    return {
      id: "chatcmpl-1",
      object: "chat.completion",
      choices: [{ index: 0, message, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }],
      usage: {
        prompt_tokens: USAGE.input,
        completion_tokens: USAGE.output,
        prompt_tokens_details: { cached_tokens: 64 },
      },
    };
  },

  events({ choices: [{ message, finish_reason }], usage }) {
    const { content, tool_calls = [], ...rest } = message;
    return [
      chunk(rest),
      ...(content ? halves(content).map((piece) => chunk({ content: piece })) : []),
      ...tool_calls.flatMap(({ function: { name, arguments: args }, ...call }, index) => [
        chunk({ tool_calls: [{ index, ...call, function: { name, arguments: "" } }] }),
        ...halves(args).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ]),
      chunk({}, finish_reason),
      { ...chunk({}), choices: [], usage },
    ];
  },

  frame: (events) => `${events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("")}data: [DONE]\n\n`,
};

export const driver = driverFor(chat, {
  thinking: "the format has no manual budget; fetch-reasoning.test.ts covers the reasoning of compatible servers",
});
