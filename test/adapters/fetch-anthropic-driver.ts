import Anthropic from "@anthropic-ai/sdk";
import { USAGE } from "./driver.js";
import { BASE_URL, driverFor, type Format, frameNamed, halves, requireAnswers, rule } from "./fetch-upstream.js";

const blocksOf = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : content);
const ofType = (content, type) => blocksOf(content).filter((block) => block.type === type);
const toCall = ({ id, name, args }) => ({ type: "tool_use", id, name, input: args });
const said = (content) => ({
  text: ofType(content, "text")
    .map(({ text }) => text)
    .join(""),
  calls: ofType(content, "tool_use").map(({ id, name, input }) => ({ id, name, args: input })),
});

function toMessage({ role, text, calls = [], callId }) {
  if (role === "tool") return { role: "user", content: [{ type: "tool_result", tool_use_id: callId, content: text }] };
  return { role, content: [...(text ? [{ type: "text", text }] : []), ...calls.map(toCall)] };
}

function toTurns({ role, content }) {
  rule(content.length > 0 && ofType(content, "text").every(({ text }) => text.trim()), "content must not be empty");
  rule(
    ofType(content, "tool_use").every(({ input }) => typeof input === "object"),
    "input must be an object",
  );
  if (role === "assistant") return [{ role, ...said(content) }];
  const results = ofType(content, "tool_result");
  if (results.length === 0) return [{ role, text: said(content).text }];
  return results.map(({ tool_use_id, content: text }) => ({ role: "tool", text, callId: tool_use_id }));
}

/** Both of Anthropic's rules at once: a signature covers all before it, and manual thinking opens a turn with calls. */
function requireThinking({ messages, thinking }, issued) {
  for (const [index, { content }] of messages.entries()) {
    for (const { signature } of ofType(content, "thinking")) {
      rule(
        issued.get(signature) === JSON.stringify(messages.slice(0, index)),
        `${signature} is of another conversation`,
      );
    }
  }
  const asked = messages.findLastIndex(
    ({ role, content }) => role === "user" && ofType(content, "tool_result").length === 0,
  );
  const opening = messages[asked + 1]?.content[0];
  rule(thinking?.type !== "enabled" || !opening || opening.type === "thinking", "the turn must open with thinking");
}

function blockEvents(block) {
  if (block.type === "text")
    return [{ ...block, text: "" }, ...halves(block.text).map((text) => ({ type: "text_delta", text }))];
  if (block.type === "tool_use") {
    const pieces = ["", ...halves(JSON.stringify(block.input))];
    return [{ ...block, input: {} }, ...pieces.map((partial_json) => ({ type: "input_json_delta", partial_json }))];
  }
  if (block.type !== "thinking") return [block];
  const { thinking, signature } = block;
  return [
    { ...block, thinking: "", signature: "" },
    { type: "thinking_delta", thinking },
    { type: "signature_delta", signature },
  ];
}

export const claude = (options) => new Anthropic({ apiKey: "test", baseURL: BASE_URL, ...options });

export const anthropic: Format = {
  name: "@anthropic-ai/sdk",
  path: "/v1/messages",
  history: "messages",

  request: ({ system, history, tools, forceTool, manualThinking }) => ({
    model: "scripted",
    max_tokens: 2048,
    system,
    messages: history.map(toMessage),
    tools: tools.map(({ name, description, parameters }) => ({ name, description, input_schema: parameters })),
    tool_choice: forceTool && { type: "tool", name: forceTool },
    thinking: manualThinking && { type: "enabled", budget_tokens: 1024 },
  }),

  ask(clientOptions, request, { stream, onEvent = () => {}, onText = () => {}, ...options }) {
    const { messages } = claude(clientOptions);
    if (!stream) return messages.create(request, options);
    return messages.stream(request, options).on("streamEvent", onEvent).on("text", onText).finalMessage();
  },

  read: ({ content, usage }) => ({ ...said(content), input: usage.input_tokens, output: usage.output_tokens }),

  append({ content }, results) {
    const answers = results.map(({ id, text, failed }) => ({
      type: "tool_result",
      tool_use_id: id,
      content: text,
      is_error: failed,
    }));
    return [{ role: "assistant", content }, ...(answers.length > 0 ? [{ role: "user", content: answers }] : [])];
  },

  see(request, issued) {
    const { system, messages, tool_choice } = request;
    requireThinking(request, issued);
    rule(!tool_choice?.name || tool_choice.type === "tool", "tool_choice.name is not permitted");
    return {
      turns: requireAnswers([{ role: "system", text: system }, ...messages.flatMap(toTurns)]),
      forced: ["any", "tool"].includes(tool_choice?.type),
    };
  },

  whole({ text, calls = [], opaque, thinking }, request, issued) {
    if (thinking) issued.set(thinking.signature, JSON.stringify(request.messages));
    return {
      id: "msg_1",
      type: "message",
      role: "assistant",
      model: "scripted",
      content: [
        ...(thinking ? [{ type: "thinking", thinking: thinking.text, signature: thinking.signature }] : []),
        ...(text ? [{ type: "text", text }] : []),
        ...calls.map((call) => ({ ...toCall(call), opaque })),
      ],
      stop_reason: calls.length > 0 ? "tool_use" : "end_turn",
      stop_sequence: null,
      usage: { input_tokens: USAGE.input, output_tokens: USAGE.output, cache_read_input_tokens: 64 },
    };
  },

  events: ({ content, stop_reason, usage, ...head }) => [
    {
      type: "message_start",
      message: { ...head, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    },
    { type: "ping" },
    ...content.flatMap((block, index) => {
      const [content_block, ...deltas] = blockEvents(block);
      return [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ];
    }),
    {
      type: "message_delta",
      delta: { stop_reason, stop_sequence: null },
      usage: { output_tokens: usage.output_tokens },
    },
    { type: "message_stop" },
  ],

  frame: frameNamed,
};

export const driver = driverFor(anthropic, {
  thinking: "even manual thinking is left out of a revised reply here, which fetch-reasoning.test.ts covers",
});
