import type { ToolCall } from "../conversation/message.js";
import type { ChatMessage } from "../conversation/openai.js";

interface Part {
  type: string;
  text?: unknown;
  refusal?: unknown;
  transcript?: unknown;
}

const TEXT = new Set(["text", "input_text", "output_text", "text-plain", "refusal"]);
const MEDIA = /^(?:input_)?(?:image|audio|video|file|document)/;

/** The words of a message. Media leave a mark; reasoning and calls leave nothing. */
export function textOf(content: string | readonly Part[]): string {
  if (typeof content === "string") return content;
  const words = ({ type, text, refusal, transcript }: Part): unknown => {
    if (TEXT.has(type)) return text ?? refusal;
    return MEDIA.test(type) && (transcript ?? `[${type}]`);
  };
  return content.map(words).filter(Boolean).join("\n");
}

export function assistantMessage(content: string, calls: readonly ToolCall[]): ChatMessage {
  if (calls.length === 0) return { role: "assistant", content };
  const tool_calls = calls.map(({ id, ...call }) => ({ id, type: "function", function: call }));
  return { role: "assistant", content, tool_calls };
}

/** A result that the framework does not mark as failed may still say so in its text, which the gate then reads. */
export function toolMessage(id: string, name: string | undefined, content: string, failed: boolean): ChatMessage {
  return { role: "tool", tool_call_id: id, name, content, is_error: failed || undefined };
}

/** The definition of a tool whose schema only the provider knows. */
export const anyArguments = (name: string): object => ({ name, parameters: {} });
