import { InputError } from "../errors.js";
import { asText, ChatBuilder, type Fields, listOf, textOf } from "./chat-builder.js";
import type { ChatMessage } from "./openai.js";

const THINKING = new Set<unknown>(["thinking", "redacted_thinking", "connector_text"]);
/** What the provider did by itself. None of it asks the caller to act. */
const PROVIDER_BLOCK =
  /^(server_tool_use|mcp_tool_(use|listing)|\w+_tool_result|container_upload|compaction|fallback)$/;

export function isThinking(block: Fields | undefined): boolean {
  return THINKING.has(block?.type);
}

export function blocksOf(content: unknown, field: string): Fields[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : listOf(content, field);
}

function addAgentBlock(chat: ChatBuilder, block: Fields, field: string): void {
  if (block.type === "text") chat.say(textOf(block.text, field));
  else if (block.type === "tool_use") chat.call(block.id, block.name, block.input);
  else if (!isThinking(block) && !PROVIDER_BLOCK.test(asText(block.type))) {
    throw new InputError(`${field}: a ${JSON.stringify(block.type)} block may be a call, and cannot be checked`);
  }
}

function addResult(chat: ChatBuilder, block: Fields, field: string): void {
  chat.result(block.tool_use_id, textOf(block.content, field), block.is_error === true || block.status === "failed");
}

function addMessage(chat: ChatBuilder, { role, content, tool_calls }: Fields, field: string): void {
  if (tool_calls != null) throw new InputError(`${field}.tool_calls does not belong to Anthropic's format`);
  const blocks = blocksOf(content, field);
  if (role !== "assistant") {
    const said = blocks.filter((block) => block.type !== "tool_result");
    for (const block of blocks) if (block.type === "tool_result") addResult(chat, block, field);
    if (said.length > 0) chat.hear(role, textOf(said, field), field);
    return;
  }
  for (const block of blocks) {
    if (block.type === "mcp_tool_use") chat.call(block.id, block.name, block.input);
    else if (block.type === "mcp_tool_result") addResult(chat, block, field);
    else if (block.type === "compaction") chat.say(textOf(block.content, field));
    else addAgentBlock(chat, block, field);
  }
}

/** The conversation of a Messages request, as chat messages. */
export function fromAnthropic({ system, messages }: Fields): ChatMessage[] {
  const chat = new ChatBuilder();
  if (system) chat.hear("system", textOf(system, "system"), "system");
  for (const [index, message] of listOf(messages, "messages").entries()) {
    addMessage(chat, message, `messages[${index}]`);
  }
  return chat.messages;
}

/** A reply's text, and the calls that the caller is to run. */
export function anthropicProposal(content: unknown): ChatMessage {
  const chat = new ChatBuilder();
  for (const block of blocksOf(content, "the reply")) addAgentBlock(chat, block, "the reply");
  return chat.proposal();
}
