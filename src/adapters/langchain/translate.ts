import { AIMessage, type BaseMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { convertToOpenAIFunction, isLangChainTool } from "@langchain/core/utils/function_calling";
import type { ToolCall } from "../../conversation/message.js";
import type { ChatMessage } from "../../conversation/openai.js";
import type { Retry } from "../../gate/guard-types.js";
import { anyArguments, assistantMessage, textOf, toolMessage } from "../chat.js";
import { resultsFor } from "../guard-reply.js";
import { uncheckedTool } from "../refusals.js";

/** Calls whose arguments did not parse come last. */
export function callsOf({ tool_calls = [], invalid_tool_calls = [] }: AIMessage): ToolCall[] {
  return [
    ...tool_calls.map(({ id = "", name, args }) => ({ id, name, arguments: JSON.stringify(args) })),
    ...invalid_tool_calls.map(({ id = "", name, args = "" }) => ({ id, name: name || "unnamed", arguments: args })),
  ];
}

export function toChat(message: BaseMessage): ChatMessage {
  const { type, content, name } = message;
  const text = textOf(content);
  if (type === "ai") return assistantMessage(text, callsOf(message as AIMessage));
  if (type === "tool" || type === "function") {
    const { tool_call_id = "", status } = message as ToolMessage;
    // LangChain takes a list of records that each have a `type` for content blocks.
    const result = text || typeof content === "string" ? text : JSON.stringify(content);
    return toolMessage(tool_call_id, name, result, status === "error");
  }
  return { role: type === "human" ? "user" : "role" in message ? String(message.role) : type, content: text };
}

export function toDefinition(tool: object): object {
  if (isLangChainTool(tool)) {
    return { ...convertToOpenAIFunction(tool), annotations: Object(tool).metadata?.annotations };
  }
  const { type, name, parameters, input_schema } = tool as Record<string, unknown>;
  if (/^mcp/.test(String(type))) throw uncheckedTool("a hosted MCP tool");
  if ("function" in tool || parameters || input_schema) return tool;
  return anyArguments(String(name ?? type ?? Object.keys(tool)[0]));
}

/** A copy with some fields changed. A message holds its constructor's arguments too, so it is not changed in place. */
export function amended(message: AIMessage, fields: Partial<AIMessage>): AIMessage {
  return new AIMessage({ ...fieldsOf(message), ...fields });
}

export function fieldsOf(message: AIMessage) {
  const { id, name, content, tool_calls, invalid_tool_calls, additional_kwargs, response_metadata } = message;
  const copied = typeof content === "string" ? content : [...content];
  const { usage_metadata } = message;
  return {
    id,
    name,
    content: copied,
    tool_calls,
    invalid_tool_calls,
    additional_kwargs,
    response_metadata,
    usage_metadata,
  };
}

/** The discarded reply and its feedback. `isShown` tells which of its calls the gate saw. */
export function retryMessages(
  reply: AIMessage,
  retry: Retry<unknown>,
  isShown: (call: ToolCall) => boolean,
): BaseMessage[] {
  const calls = callsOf(reply);
  const results = resultsFor(retry, calls, calls.filter(isShown)).map(
    ([{ id, name }, content]) => new ToolMessage({ tool_call_id: id, name, content }),
  );
  // Providers are sent the valid calls only, and refuse a result without its call.
  const valid = reply.tool_calls ?? [];
  const tool_calls = [...valid, ...calls.slice(valid.length).map(({ id, name }) => ({ id, name, args: {} }))];
  const feedback = retry.userMessage ? [new HumanMessage(retry.userMessage)] : [];
  return [amended(reply, { tool_calls, invalid_tool_calls: [] }), ...results, ...feedback];
}
