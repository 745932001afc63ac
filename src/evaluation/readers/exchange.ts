import { type Fields, fieldsOf } from "../../conversation/chat-builder.js";
import { isRecord, jsonOrUndefined } from "../../conversation/shape.js";
import { InputError } from "../../errors.js";
import { conversationOf } from "./message-log.js";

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
