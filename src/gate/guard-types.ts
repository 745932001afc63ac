import type { ChatMessage } from "../conversation/openai.js";
import type { Verdict } from "./verdict.js";

export interface GuardRequest<Message extends ChatMessage = ChatMessage> {
  /** The conversation so far. It is never changed. */
  messages: readonly Message[];
  /** The agent's tool definitions, if not those that the gate was created with. */
  tools?: readonly object[] | undefined;
  /** A Date or ISO text. The default is the clock. */
  now?: Date | string | undefined;
  signal?: AbortSignal | undefined;
  /** The last verdict's id, for a caller that has to name it beforehand. The step's other records add a suffix. */
  id?: string | undefined;
}

/** A discarded proposal, and what the agent is told about it in the next request only. */
export interface Retry<Proposal> {
  /** The very object that `propose` returned. */
  proposal: Proposal;
  /** The text of a tool result for each of its calls, in their order. Empty for a proposal without calls. */
  results: string[];
  /** For a proposal without calls, the text of a user message. */
  userMessage?: string;
}

/**
 * Asks the agent's LLM for its next message. On a retry `messages` ends with the discarded proposal and the feedback,
 * and `retry` holds the same for a caller that builds its request in another format.
 */
export type Propose<Proposal, Message = ChatMessage> = (
  messages: Message[],
  context: { retry: Retry<Proposal> | undefined; signal: AbortSignal | undefined },
) => Proposal | Promise<Proposal>;

export interface Attempt<Proposal> {
  proposal: Proposal;
  verdict: Verdict;
}

export interface PlainReply {
  role: "assistant";
  content: string;
}

export type GuardResult<Proposal> = {
  /** In order. All but the last were discarded. */
  attempts: Attempt<Proposal>[];
} & (
  | {
      /** It passed; it was let through once the budget was spent; or a person approved it. */
      status: "passed" | "overridden" | "approved";
      /** The very object that `propose` returned last. Add it to the history and run its calls. */
      message: Proposal;
    }
  | {
      /** No acceptable write was proposed. `message` tells the user so, and ends the agent's turn. */
      status: "held";
      message: PlainReply;
    }
);
