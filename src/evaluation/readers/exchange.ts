import { createHash } from "node:crypto";
import { type Fields, fieldsOf } from "../../conversation/chat-builder.js";
import type { Message } from "../../conversation/message.js";
import { isRecord, jsonOrUndefined } from "../../conversation/shape.js";
import { InputError } from "../../errors.js";
import { conversationOf } from "./message-log.js";
import { Packed } from "./packed.js";

/** Gateways keep a body as an object or as JSON text, bare or in an envelope. */
function bodyOf(logged: unknown): unknown {
  const value = typeof logged === "string" ? (jsonOrUndefined(logged) ?? logged) : logged;
  return isRecord(value) && "body" in value ? bodyOf(value.body) : value;
}

/** The reply of a chat, Messages or Responses call, in its request's format. A failed call's is empty. */
function replyOf(response: unknown): unknown[] | undefined {
  const { choices, output, role, error } = fieldsOf(response);
  const message = Array.isArray(choices) && fieldsOf(choices[0]).message;
  if (message) return [message];
  if (Array.isArray(output)) return output;
  if (role) return [response];
  return !response || error || Object.keys(response).length === 0 ? [] : undefined;
}

/** A logged request and its response as one message log. Undefined for any other record. */
export function joinExchange(record: Fields): Fields | undefined {
  const request = fieldsOf(bodyOf(record.request ?? record.request_body) ?? record);
  const response = bodyOf(record.response ?? record.response_body ?? (Array.isArray(record.output) ? record : null));
  const history = conversationOf(request);
  const reply = replyOf(response);
  if (!Array.isArray(history)) return undefined;
  // A whole conversation may have a `response` too, which repeats its end.
  if (request === record && (!response || fieldsOf(history.at(-1)).role === "assistant")) return undefined;
  if (!reply)
    throw new InputError("response: expected a whole chat, Messages or Responses reply, not text or a stream");
  if (request.previous_response_id || request.conversation) {
    throw new InputError("the provider holds the earlier turns of this request, so the log has no conversation");
  }
  const { created, created_at } = fieldsOf(response);
  const seconds = created ?? created_at;
  const now = record.now ?? (typeof seconds === "number" && seconds > 0 ? new Date(seconds * 1000).toJSON() : null);
  const tools = request.tools ?? fieldsOf(record.model_parameters).tools;
  return { ...record, ...request, tools, now, messages: [...history, ...reply] };
}

/** A fingerprint of the conversation up to each message. System prompts change between requests, so they are left out. */
function fingerprints(messages: readonly Message[]): string[] {
  const hash = createHash("sha256");
  return messages.flatMap((message) => {
    if (message.role === "system") return [];
    const calls = message.role === "agent" ? message.calls : [];
    const said = calls.map((call) => [call.id, call.name, jsonOrUndefined(call.arguments) ?? call.arguments]);
    // Clients often drop the text beside a call when they send it back.
    hash.update(JSON.stringify([message.role, calls.length > 0 ? said : message.text.trim()]));
    return hash.copy().digest("base64");
  });
}

/**
 * Every request repeats its conversation so far, and a call must be counted once. So of a file's exchanges, in any
 * order, only those are kept that no other continues.
 */
export class LastExchanges {
  readonly #continued = new Set<string>();
  readonly #last = new Map<string, Packed<{ place: string; value: Fields }>[]>();

  add(exchange: { place: string; value: Fields }, messages: readonly Message[]): void {
    const earlier = fingerprints(messages);
    const whole = earlier.pop() ?? "";
    for (const fingerprint of earlier) {
      this.#continued.add(fingerprint);
      this.#last.delete(fingerprint);
    }
    if (this.#continued.has(whole)) return;
    const alike = this.#last.get(whole) ?? [];
    alike.push(new Packed(exchange));
    this.#last.set(whole, alike);
  }

  *[Symbol.iterator](): Generator<{ place: string; value: Fields }> {
    for (const exchange of [...this.#last.values()].flat()) yield exchange.unpack();
  }
}
