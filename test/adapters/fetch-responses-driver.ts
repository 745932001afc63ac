import { USAGE } from "./driver.js";
import { openai } from "./fetch-chat-driver.js";
import { driverFor, type Format, frameNamed, halves, requireAnswers, rule } from "./fetch-upstream.js";

const toCall = ({ id, name, args }) => ({ type: "function_call", call_id: id, name, arguments: JSON.stringify(args) });
const fromCall = ({ call_id, name, arguments: args }) => ({ id: call_id, name, args: JSON.parse(args) });
const textOf = (content) => (typeof content === "string" ? content : content.map(({ text }) => text).join(""));

function toItems({ role, text, calls = [], callId }) {
  if (role === "tool") return [{ type: "function_call_output", call_id: callId, output: text }];
  return [...(text ? [{ role, content: text }] : []), ...calls.map(toCall)];
}

function toTurns(items) {
  const turns = [];
  for (const item of items) {
    if (item.type === "function_call_output") turns.push({ role: "tool", text: item.output, callId: item.call_id });
    else if (item.role === "user") turns.push({ role: "user", text: textOf(item.content) });
    else {
      if (turns.at(-1)?.role !== "assistant") turns.push({ role: "assistant", text: "", calls: [] });
      if (item.type === "function_call") turns.at(-1).calls.push(fromCall(item));
      if (item.role === "assistant") turns.at(-1).text += textOf(item.content);
    }
  }
  return turns;
}

function itemEvents(item) {
  if (item.type === "function_call") {
    return [
      { type: "response.output_item.added", item: { ...item, arguments: "" } },
      ...halves(item.arguments).map((delta) => ({ type: "response.function_call_arguments.delta", delta })),
      { type: "response.function_call_arguments.done", arguments: item.arguments },
    ];
  }
  if (item.type !== "message") return [{ type: "response.output_item.added", item }];
  const [part] = item.content;
  return [
    { type: "response.output_item.added", item: { ...item, content: [] } },
    { type: "response.content_part.added", content_index: 0, part: { ...part, text: "" } },
    ...halves(part.text).map((delta) => ({ type: "response.output_text.delta", content_index: 0, delta })),
  ];
}

export const responses: Format = {
  name: "openai, Responses",
  path: "/v1/responses",
  history: "input",

  request: ({ system, history, tools, forceTool }) => ({
    model: "scripted",
    instructions: system,
    input: history.flatMap(toItems),
    tools: tools.map(({ run: _, ...tool }) => ({ type: "function", strict: false, ...tool })),
    tool_choice: forceTool && { type: "function", name: forceTool },
  }),

  ask(clientOptions, request, { stream, onEvent = () => {}, onText = () => {}, ...options }) {
    const client = openai(clientOptions).responses;
    if (!stream) return client.create(request, options);
    const streaming = client.stream(request, options).on("event", onEvent);
    return streaming.on("response.output_text.delta", ({ delta }) => onText(delta)).finalResponse();
  },

  read: ({ output, output_text, usage }) => ({
    text: output_text,
    calls: output.filter(({ type }) => type === "function_call").map(fromCall),
    input: usage.input_tokens,
    output: usage.output_tokens,
  }),

  append: (reply, results) => [
    ...reply.output,
    ...results.map(({ id, text, failed }) => ({
      type: "function_call_output",
      call_id: id,
      output: failed ? `Error: ${text}` : text,
    })),
  ],

  see({ instructions, input, store, tool_choice = "auto" }, issued) {
    const ids = input.map(({ id }) => id).filter(Boolean);
    rule(new Set(ids).size === ids.length, "an item's id comes twice");
    for (const id of ids) rule(!issued.has(id) || ids.includes(issued.get(id)), `${id} came without its reasoning`);
    for (const { type, id, encrypted_content } of input) {
      rule(type !== "reasoning" || store !== false || encrypted_content, `${id} was not stored`);
    }
    return {
      turns: requireAnswers([{ role: "system", text: instructions }, ...toTurns(input)]),
      forced: tool_choice !== "auto" && tool_choice !== "none" && tool_choice.mode !== "auto",
    };
  },

  whole({ text, calls = [], opaque, thinking }, _, issued) {
    const n = issued.size;
    const content = [{ type: "output_text", text, annotations: [] }];
    const output = [
      ...(text ? [{ id: `msg_${n}`, type: "message", role: "assistant", status: "completed", content }] : []),
      ...calls.map((call, index) => ({ id: `fc_${n}_${index}`, ...toCall(call), opaque })),
    ];
    issued.set(`resp_${n}`, undefined);
    if (thinking) {
      for (const { id } of output) issued.set(id, `rs_${n}`);
      const summary = [{ type: "summary_text", text: thinking.text }];
      output.unshift({ id: `rs_${n}`, type: "reasoning", summary, encrypted_content: thinking.signature });
    }
    const usage = {
      input_tokens: USAGE.input,
      output_tokens: USAGE.output,
      input_tokens_details: { cached_tokens: 64 },
    };
    return { id: `resp_${n}`, object: "response", status: "completed", error: null, output, usage };
  },

  events: (response) =>
    [
      { type: "response.created", response: { ...response, status: "in_progress", output: [], usage: null } },
      ...response.output.flatMap((item, output_index) =>
        [...itemEvents(item), { type: "response.output_item.done", item }].map((event) => ({
          ...event,
          output_index,
          item_id: event.item ? undefined : item.id,
        })),
      ),
      { type: "response.completed", response },
    ].map((event, sequence_number) => ({ ...event, sequence_number })),

  frame: frameNamed,
};

export const driver = driverFor(responses, {
  thinking: "the format has no manual budget; fetch-reasoning.test.ts covers reasoning items",
});
