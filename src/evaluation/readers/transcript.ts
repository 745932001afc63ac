import type { Message, ToolCall } from "../../conversation/message.js";
import type { ChatMessage } from "../../conversation/openai.js";

export type Label = "right" | "wrong";

/** What a reader makes of a record of any format: OpenAI chat messages, and what the record says about them. */
export interface Transcript {
  messages: ChatMessage[];
  /** Tool definitions, as `readTools` takes them. */
  tools?: unknown;
  now?: string;
  id?: string;
  taskId?: string;
  solved?: boolean;
  policy?: string;
  /** The places of the agent's messages that another episode has too, and counts. */
  countedElsewhere?: ReadonlySet<number>;
  /** The ids of calls that the record itself says are writes. */
  statedWrites?: ReadonlySet<string>;
  /** Labels calls as objects, since their ids may be empty or repeated. */
  label?(messages: readonly Message[]): Map<ToolCall, Label>;
}

/** An id, which files give as text or as a number. */
export function idOf(value: unknown): string | undefined {
  return typeof value === "number" || (typeof value === "string" && value) ? String(value) : undefined;
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}
