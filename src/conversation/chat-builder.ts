import { InputError } from "../errors.js";
import type { ChatMessage } from "./openai.js";
import { isRecord } from "./shape.js";

/** A JSON object of a provider's format. Readers look at a few fields and leave the rest alone. */
export type Fields = Record<string, unknown>;

export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

/** For a field that should be text. `String` would throw on an object that has a field named toString. */
export function asText(value: unknown): string {
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

export function listOf(value: unknown, field: string): Fields[] {
  if (value == null) return [];
  if (Array.isArray(value) && value.every(isRecord)) return value;
  throw new InputError(`${field}: expected a list of objects`);
}

/** Text, or a list of parts. A part without text, such as an image, shows as its type. */
export function textOf(content: unknown, field: string): string {
  if (typeof content === "string") return content;
  const texts = listOf(content, field).map((part) => {
    if (part.type === "search_result") return textOf(part.content, field);
    return asText(part.text ?? part.refusal ?? `[${asText(part.type)}]`);
  });
  return texts.join("\n");
}

interface AgentTurn {
  role: "assistant";
  content: string;
  tool_calls?: Fields[];
}

/** Makes chat messages of a format that lists an agent's texts and calls one by one. */
export class ChatBuilder {
  readonly messages: ChatMessage[] = [];
  #turn: AgentTurn | undefined;

  say(text: string): void {
    const turn = this.#openTurn();
    turn.content += turn.content && text ? `\n${text}` : text;
  }

  call(id: unknown, name: unknown, args: unknown): void {
    const turn = this.#openTurn();
    turn.tool_calls ??= [];
    turn.tool_calls.push({ id, type: "function", function: { name, arguments: args } });
  }

  result(id: unknown, content: string, failed?: boolean): void {
    this.#add({ role: "tool", tool_call_id: id, content, ...(failed && { is_error: true }) });
  }

  hear(role: unknown, content: string, field: string): void {
    if (role !== "user" && role !== "system" && role !== "developer") {
      throw new InputError(`${field}.role: expected system, developer, user or assistant`);
    }
    this.#add({ role, content });
  }

  /** What the agent has said and called since anybody else spoke. */
  proposal(): ChatMessage {
    return this.#openTurn();
  }

  #openTurn(): AgentTurn {
    if (!this.#turn) {
      this.#turn = { role: "assistant", content: "" };
      this.messages.push(this.#turn);
    }
    return this.#turn;
  }

  #add(message: ChatMessage): void {
    this.#turn = undefined;
    this.messages.push(message);
  }
}
