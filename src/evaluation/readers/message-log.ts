import { z } from "zod";
import { fromAnthropic } from "../../conversation/anthropic.js";
import { type Fields, fieldsOf, textOf } from "../../conversation/chat-builder.js";
import type { Message, ToolCall } from "../../conversation/message.js";
import { callsOf } from "../../conversation/message.js";
import type { ChatMessage } from "../../conversation/openai.js";
import { fromResponses } from "../../conversation/responses.js";
import { readShape } from "../../conversation/shape.js";
import { InputError } from "../../errors.js";
import { outcomeOf } from "./outcome.js";
import { idOf, type Label, stringOf, type Transcript } from "./transcript.js";

const RESPONSES_TYPE = /^(?:reasoning|item_reference|mcp_\w+|\w+_call(?:_output)?)$/;
const RESPONSES_PART = /^input_(?:image|file)$/;
const ANTHROPIC_BLOCK = /^(?:image|document|search_result|\w*tool_(?:use|result))$/;

const labels = z.array(z.object({ toolCallId: z.string(), label: z.enum(["right", "wrong"]) })).nullish();
const episode = z.looseObject(
  {
    messages: z.array(z.unknown(), "expected a list of messages"),
    now: z.string().nullish(),
    writeLabels: labels,
    transferLabels: labels,
  },
  "expected a list of messages, or an object with one in `messages`",
);

const hasType = (value: unknown, type: RegExp): boolean => type.test(String(fieldsOf(value).type));

function hasPart(message: unknown, type: RegExp): boolean {
  const { content } = fieldsOf(message);
  return Array.isArray(content) && content.some((part) => hasType(part, type));
}

export function isMessage(value: unknown): boolean {
  const fields = fieldsOf(value);
  return !("messages" in fields) && ("role" in fields || hasType(fields, RESPONSES_TYPE));
}

/** Where the formats cannot be told apart they agree, so the chat format, which refuses the most, is the default. */
function chatMessagesOf(messages: unknown[], system: unknown): ChatMessage[] {
  if (messages.some((item) => hasType(item, RESPONSES_TYPE) || hasPart(item, RESPONSES_PART))) {
    return fromResponses({ instructions: system, input: messages });
  }
  if (messages.some((message) => hasPart(message, ANTHROPIC_BLOCK))) return fromAnthropic({ system, messages });
  return [...(system ? [{ role: "system", content: textOf(system, "system") }] : []), ...(messages as ChatMessage[])];
}

/** The messages of a chat or Messages request, or the items of a Responses request. */
export function conversationOf({ messages, input }: Fields): unknown {
  return messages ?? (typeof input === "string" ? [{ role: "user", content: input }] : input);
}

/** Calls that share an id take its labels in order, which is safe only if each of them has one. */
function assign(stated: { toolCallId: string; label: Label }[], messages: readonly Message[]): Map<ToolCall, Label> {
  const calls = Map.groupBy(callsOf(messages), ({ id }) => id);
  const assigned = new Map<ToolCall, Label>();
  for (const [id, labels] of Map.groupBy(stated, ({ toolCallId }) => toolCallId)) {
    const named = calls.get(id) ?? [];
    if (named.length === 0) throw new InputError(`a label names the call "${id}", and no call has that id`);
    if (named.length === 1 && new Set(labels.map(({ label }) => label)).size > 1)
      throw new InputError(`the call "${id}" is labelled both right and wrong`);
    const isAmbiguous = named.length > 1 && named.length !== labels.length;
    if (isAmbiguous) throw new InputError(`${named.length} calls have the id "${id}": label each, or make ids unique`);
    for (const [index, call] of named.entries()) assigned.set(call, labels[index]?.label as Label);
  }
  return assigned;
}

/** A list of messages in OpenAI's, Anthropic's or the Responses format, or an object that holds one. */
export function readMessageLog(value: unknown): Transcript {
  const fields = Array.isArray(value) ? { messages: value } : fieldsOf(value);
  const messages = conversationOf(fields);
  const record = readShape(episode, messages === undefined ? undefined : { ...fields, messages }, "");
  const { taskId, solved } = outcomeOf(record);
  return {
    messages: chatMessagesOf(record.messages, record.system ?? record.instructions),
    tools: record.tools,
    now: record.now ?? undefined,
    id: idOf(record.id),
    taskId,
    solved,
    policy: stringOf(record.policy),
    statedWrites: new Set(record.writeLabels?.map(({ toolCallId }) => toolCallId)),
    label: (read) => assign([...(record.writeLabels ?? []), ...(record.transferLabels ?? [])], read),
  };
}
