import type { z } from "zod";
import { InputError } from "../errors.js";
import { INPUT_LIMITS } from "../limits.js";
import { sum } from "../sum.js";
import { type AgentMessage, lengthOf, type Message, type ToolCall } from "./message.js";
import { chatMessage } from "./openai-schema.js";
import { listOfAtMost, readShape } from "./shape.js";
import { looksLikeError } from "./tool-error.js";

/** An OpenAI chat message. The fields beyond `role` are checked when it is read. */
export type ChatMessage = { readonly role: string } | { readonly role: string; readonly [field: string]: unknown };

type Parsed = z.output<typeof chatMessage>;

const chatMessages = listOfAtMost(INPUT_LIMITS.messages, chatMessage, "messages");

function agentMessage({ content, refusal, tool_calls, function_call }: Parsed & { role: "assistant" }): AgentMessage {
  const calls = (tool_calls ?? []).map((call) => ({ id: call.id ?? "", ...call.function }));
  if (function_call) calls.push({ id: "", ...function_call });
  return { role: "agent", text: content || refusal || "", calls };
}

/** The calls that wait for a result. Ids may be empty or repeated, so the newest message's calls go first, in order. */
class OpenCalls {
  readonly #byId = new Map<string, ToolCall[]>();
  #newest = new Set<ToolCall>();

  add(calls: readonly ToolCall[]): void {
    if (calls.length > 0) this.#newest = new Set(calls);
    for (const call of calls) this.#byId.set(call.id, []);
    for (const call of calls) this.#byId.get(call.id)?.push(call);
  }

  answer(id: string, name: string | null | undefined): ToolCall | undefined {
    const candidates = id ? (this.#byId.get(id) ?? []) : [...this.#newest];
    const call = candidates.find((candidate) => candidate.name === name) ?? candidates[0];
    if (!call) return undefined;
    this.#newest.delete(call);
    this.#byId.set(call.id, this.#byId.get(call.id)?.filter((other) => other !== call) ?? []);
    return call;
  }
}

function requireModestLength(messages: readonly Message[], field: string): void {
  const { characters } = INPUT_LIMITS;
  if (sum(messages.map(lengthOf)) > characters) throw new InputError(`${field}: more than ${characters} characters`);
}

/** Reads OpenAI chat messages, one for one. Anything else is refused, since it could hide a call. */
export function readMessages(messages: unknown): Message[] {
  const open = new OpenCalls();
  const read = readShape(chatMessages, messages, "messages").map((message): Message => {
    switch (message.role) {
      case "assistant": {
        const agent = agentMessage(message);
        open.add(agent.calls);
        return agent;
      }
      case "tool":
      case "function": {
        const { content: text, tool_call_id, name, is_error } = message;
        const call = open.answer(tool_call_id ?? "", name);
        return { role: "tool", text, isError: is_error ?? looksLikeError(text), call };
      }
      default:
        return { role: message.role === "user" ? "user" : "system", text: message.content };
    }
  });
  requireModestLength(read, "messages");
  return read;
}

export function readProposal(proposal: unknown): AgentMessage {
  const message = readShape(chatMessage, proposal, "proposal");
  if (message.role !== "assistant") {
    throw new InputError(`the proposal must be an assistant message, and its role is "${message.role}"`);
  }
  const agent = agentMessage(message);
  requireModestLength([agent], "proposal");
  return agent;
}
