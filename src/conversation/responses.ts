import { InputError } from "../errors.js";
import { asText, ChatBuilder, type Fields, listOf, textOf } from "./chat-builder.js";
import type { ChatMessage } from "./openai.js";

/** What the provider did by itself. None of it asks the caller to act. */
const PROVIDER_ITEM =
  /^((web_search|file_search|tool_search|code_interpreter|image_generation|mcp)_call|tool_search_output|mcp_list_tools|additional_tools)$/;

export function isProviderItem(item: Fields | undefined): boolean {
  return PROVIDER_ITEM.test(asText(item?.type));
}

export function itemsOf(input: unknown): Fields[] {
  return typeof input === "string" ? [{ role: "user", content: input }] : listOf(input, "input");
}

function addAgentItem(chat: ChatBuilder, item: Fields, field: string): void {
  if ((item.type ?? "message") === "message") chat.say(textOf(item.content, field));
  else if (item.type === "function_call") chat.call(item.call_id, item.name, item.arguments);
  else if (item.type !== "reasoning" && !isProviderItem(item)) {
    throw new InputError(`${field}: a ${JSON.stringify(item.type)} item may be a call, and cannot be checked`);
  }
}

function addItem(chat: ChatBuilder, item: Fields, field: string): void {
  const type = item.type ?? (item.role ? "message" : "item_reference");
  if (type === "item_reference" || type === "compaction") {
    throw new InputError(`${field}: this ${type} stands for items that only the provider can read; send the items`);
  }
  if (item.tool_calls != null) throw new InputError(`${field}.tool_calls does not belong to the Responses format`);
  if (type === "function_call_output") chat.result(item.call_id, textOf(item.output, field));
  else if (type === "message" && item.role !== "assistant") chat.hear(item.role, textOf(item.content, field), field);
  else if (type === "mcp_call") {
    chat.call(item.id, item.name, item.arguments);
    const output = item.error ?? item.output ?? "";
    chat.result(item.id, typeof output === "string" ? output : JSON.stringify(output), item.error != null);
  } else addAgentItem(chat, item, field);
}

/** The conversation of a Responses request, as chat messages. */
export function fromResponses({ instructions, input }: Fields): ChatMessage[] {
  const chat = new ChatBuilder();
  if (instructions) chat.hear("system", textOf(instructions, "instructions"), "instructions");
  for (const [index, item] of itemsOf(input).entries()) addItem(chat, item, `input[${index}]`);
  return chat.messages;
}

/** A response's text, and the calls that the caller is to run. */
export function responsesProposal(output: unknown): ChatMessage {
  const chat = new ChatBuilder();
  for (const item of listOf(output, "the reply")) addAgentItem(chat, item, "the reply");
  return chat.proposal();
}
