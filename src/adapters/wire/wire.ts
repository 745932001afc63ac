import type { Fields } from "../../conversation/chat-builder.js";
import type { ChatMessage } from "../../conversation/openai.js";
import type { GuardRequest, Retry } from "../../gate/guard-types.js";

export const REMOTE_MCP =
  "the writes of an MCP server that the provider calls cannot be stopped; connect to it yourself";

export type Feedback = Pick<Retry<unknown>, "results" | "userMessage">;

/**
 * One provider's HTTP format, as pure functions of parsed bodies. None changes its arguments, and each returns the very
 * objects that it had no need to alter, so that those keep their bytes.
 */
export interface Wire {
  /** Throws an InputError where the gate could not see the whole conversation, or every call. */
  conversation(request: Fields): Pick<GuardRequest, "messages" | "tools">;
  /** Keeps a request valid whose history holds a reply that went through `withoutReasoning`. */
  mend?(request: Fields): Fields;
  /** The request, followed by a discarded reply and the feedback on it. */
  retry(request: Fields, discarded: Fields, feedback: Feedback): Fields;

  /** Throws an InputError for a reply that may hold a call which the proposal would not show. */
  proposal(reply: Fields): ChatMessage;
  /** The reasoning of a revised reply may quote the feedback, and may be signed over it. */
  withoutReasoning(reply: Fields): Fields;
  /** A reply that only says `text`, in place of `reply`. */
  plain(reply: Fields, text: string): Fields;
  error(type: string, message: string, cause: unknown): Fields;

  readonly stream: StreamFormat;
}

export interface StreamFormat {
  /** Whether each event is named after its `type`. A stream of unnamed events ends with `[DONE]`. */
  readonly named: boolean;
  /**
   * The reply as it would have come unstreamed; undefined if the stream stops short of its end. Clients could read
   * other calls than these out of a stream that is not `regular`.
   */
  assemble(events: readonly Fields[], done: boolean): { reply: Fields; regular: boolean } | undefined;
  events(reply: Fields): Fields[];
  /** The event with `usage` in place of its own, if it has any. */
  withUsage(event: Fields, usage: Fields): Fields;
}
