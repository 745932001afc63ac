import { asText, type Fields, fieldsOf, listOf } from "../../conversation/chat-builder.js";
import { isRecord, jsonOrUndefined } from "../../conversation/shape.js";
import type { StreamFormat } from "./wire.js";

/** A streamed call's input as it came. JSON.stringify skips a symbol, so it reaches no request. */
const INPUT_TEXT = Symbol("input text");
type Block = Fields & { [INPUT_TEXT]?: string };

const joined = (sofar: unknown, piece: unknown): string => asText(sofar ?? "") + asText(piece);

function extend(block: Block, { type, ...delta }: Fields): void {
  if (type === "input_json_delta") block[INPUT_TEXT] = joined(block[INPUT_TEXT], delta.partial_json);
  else if (type === "text_delta") block.text = joined(block.text, delta.text);
  else if (type === "thinking_delta") block.thinking = joined(block.thinking, delta.thinking);
  else if (type === "citations_delta") block.citations = [...listOf(block.citations, "citations"), delta.citation];
  else if (type === "signature_delta" || type === "compaction_delta") Object.assign(block, delta);
}

/** An input that was cut stays text, which the gate flags. The SDK would guess at its end, and offer that to be run. */
function finish(block: Block): void {
  const text = block[INPUT_TEXT];
  if (text === undefined) return;
  const input = jsonOrUndefined(text || "{}");
  block.input = isRecord(input) ? input : text;
}

const withoutNulls = (fields: unknown): Fields =>
  Object.fromEntries(Object.entries(fieldsOf(fields)).filter(([, value]) => value != null));

/** The block as it starts, and the deltas that complete it. */
function split(block: Block): [Fields, ...Fields[]] {
  if (block.type === "text")
    return [
      { ...block, text: "" },
      { type: "text_delta", text: block.text },
    ];
  if (block.type === "thinking") {
    const { thinking, signature } = block;
    return [
      { ...block, thinking: "", signature: "" },
      { type: "thinking_delta", thinking },
      { type: "signature_delta", signature },
    ];
  }
  if (!("input" in block)) return [block];
  return [
    { ...block, input: {} },
    { type: "input_json_delta", partial_json: block[INPUT_TEXT] ?? JSON.stringify(block.input) },
  ];
}

export const messagesStream: StreamFormat = {
  named: true,

  assemble(all) {
    const [start, ...events] = all.filter(({ type }) => type !== "ping");
    const end = events.findIndex(({ type }) => type === "message_stop");
    if (start?.type !== "message_start" || end < 0) return undefined;
    const reply = { ...fieldsOf(start.message) };
    const content: Block[] = listOf(reply.content, "the reply").map((block) => ({ ...block }));
    const byIndex = new Map<unknown, Block>(content.entries());
    let regular = end === events.length - 1;
    for (const { type, index, content_block, delta, usage, ...rest } of events.slice(0, end)) {
      if (type === "message_start") return undefined;
      if (type === "message_delta") {
        Object.assign(reply, rest, delta, { usage: { ...fieldsOf(reply.usage), ...withoutNulls(usage) } });
      } else if (type === "content_block_start") {
        const block = { ...fieldsOf(content_block) };
        regular &&= index === content.length;
        content.push(block);
        byIndex.set(index, block);
      } else if (type === "content_block_delta") {
        const block = byIndex.get(index);
        if (!block) return undefined;
        extend(block, fieldsOf(delta));
      }
    }
    content.forEach(finish);
    return { reply: { ...reply, content }, regular };
  },

  events({ content, stop_reason, stop_sequence, stop_details, ...head }) {
    const blocks = listOf(content, "content").flatMap((block, index) => {
      const [content_block, ...deltas] = split(block);
      return [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ];
    });
    const usage = fieldsOf(head.usage);
    const message = {
      ...head,
      content: [],
      stop_reason: null,
      stop_sequence: null,
      usage: { ...usage, output_tokens: 0 },
    };
    return [
      { type: "message_start", message },
      ...blocks,
      { type: "message_delta", delta: { stop_reason, stop_sequence, stop_details, container: head.container }, usage },
      { type: "message_stop" },
    ];
  },

  // Each count stays in the event that had it, since some clients add the two events up.
  withUsage(event, usage) {
    if (event.type === "message_delta") {
      const own = Object.entries(fieldsOf(event.usage));
      return {
        ...event,
        usage: Object.fromEntries(own.map(([key, value]) => [key, value == null ? value : usage[key]])),
      };
    }
    if (event.type !== "message_start") return event;
    const message = fieldsOf(event.message);
    return {
      ...event,
      message: { ...message, usage: { ...usage, output_tokens: fieldsOf(message.usage).output_tokens } },
    };
  },
};
