import type { ChatMessage } from "../../conversation/openai.js";
import { isRecord, jsonOrUndefined } from "../../conversation/shape.js";
import type { GuardRequest, Retry } from "../../gate/guard-types.js";
import { anyArguments, assistantMessage, textOf, toolMessage } from "../chat.js";
import { resultsFor } from "../guard-reply.js";
import { hiddenConversation, refuseSettings, uncheckedTool } from "../refusals.js";
import type { AssistantPart, Content, FunctionTool, Params, PromptMessage, ResultPart } from "./types.js";

function outputText(output: ResultPart["output"]): string {
  if (output.type === "execution-denied") return output.reason ?? "The call was denied.";
  if (output.type === "content") return textOf(output.value);
  return typeof output.value === "string" ? output.value : JSON.stringify(output.value);
}

function toChat({ role, content }: PromptMessage): ChatMessage[] {
  if (role === "system" || role === "user") return [{ role, content: textOf(content) }];
  const results = content
    .filter((part) => part.type === "tool-result")
    .map(({ toolCallId, toolName, output }) =>
      toolMessage(toolCallId, toolName, outputText(output), /^error|denied$/.test(output.type)),
    );
  if (role === "tool") return results;
  if (content.some((part) => part.type === "custom" && part.kind.endsWith(".compaction"))) {
    throw hiddenConversation("a compacted history");
  }
  const calls = content
    .filter((part) => part.type === "tool-call")
    .map(({ toolCallId, toolName, input }) => ({ id: toolCallId, name: toolName, arguments: JSON.stringify(input) }));
  return [assistantMessage(textOf(content), calls), ...results];
}

/** Its program calls other tools, past the model. Middleware gets only the definition, so that has to give it away. */
const isCodeMode = ({ name, description, inputSchema }: FunctionTool): boolean =>
  inputSchema.properties?.js !== undefined && /code.?mode/i.test(`${name} ${description}`);

export function readRequest({ prompt, tools = [], providerOptions = {} }: Params): GuardRequest {
  for (const settings of Object.values(providerOptions)) refuseSettings(settings);
  return {
    messages: prompt.flatMap(toChat),
    tools: tools.map((tool) => {
      if (tool.type === "function" && isCodeMode(tool)) throw uncheckedTool(`code mode (${tool.name})`);
      if (tool.type === "function") return tool;
      if (/\.mcp/i.test(tool.id)) throw uncheckedTool(tool.id);
      return anyArguments(tool.name);
    }),
  };
}

/** The calls that are yet to run. Those that the provider has run cannot be stopped, and have their results. */
export function pendingCalls(content: readonly Content[]): Extract<Content, { type: "tool-call" }>[] {
  return content.filter((part) => part.type === "tool-call").filter((call) => !call.providerExecuted);
}

export function toProposal({ content }: { content: readonly Content[] }): ChatMessage {
  const calls = pendingCalls(content).map((call) => ({
    id: call.toolCallId,
    name: call.toolName,
    arguments: call.input,
  }));
  return assistantMessage(textOf(content), calls);
}

function toPromptPart({ providerMetadata: providerOptions, ...part }: Content): AssistantPart[] {
  switch (part.type) {
    case "text":
      return part.text ? [{ ...part, providerOptions }] : [];
    case "reasoning":
    case "reasoning-file":
    case "file":
    case "custom":
      return [{ ...part, providerOptions }];
    case "tool-call": {
      // Providers refuse a call whose arguments are no object, and that may be why it was flagged.
      const input = jsonOrUndefined(part.input);
      return [{ ...part, input: isRecord(input) ? input : {}, providerOptions }];
    }
    case "tool-result": {
      const { type, toolCallId, toolName, result, isError, preliminary } = part;
      const output = { type: isError ? "error-json" : "json", value: result } as const;
      return preliminary ? [] : [{ type, toolCallId, toolName, output, providerOptions }];
    }
    default:
      return [];
  }
}

export const forcesCall = ({ toolChoice }: Params): boolean =>
  toolChoice?.type === "required" || toolChoice?.type === "tool";

export function retryParams(params: Params, retry: Retry<{ content: readonly Content[] }>): Params {
  const { content } = retry.proposal;
  const results = resultsFor(retry, pendingCalls(content)).map(
    ([{ toolCallId, toolName }, value]): ResultPart => ({
      type: "tool-result",
      toolCallId,
      toolName,
      output: { type: "text", value },
    }),
  );
  const feedback: PromptMessage = retry.userMessage
    ? { role: "user", content: [{ type: "text", text: retry.userMessage }] }
    : { role: "tool", content: results };
  return {
    ...params,
    prompt: [...params.prompt, { role: "assistant", content: content.flatMap(toPromptPart) }, feedback],
    toolChoice: forcesCall(params) ? { type: "auto" } : params.toolChoice,
  };
}
