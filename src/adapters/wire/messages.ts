import { anthropicProposal, blocksOf, fromAnthropic, isThinking } from "../../conversation/anthropic.js";
import { type Fields, fieldsOf, listOf } from "../../conversation/chat-builder.js";
import { isRecord } from "../../conversation/shape.js";
import { InputError } from "../../errors.js";
import { distinctIds } from "../../gate/discarded-calls.js";
import { anyArguments } from "../chat.js";
import { messagesStream } from "./messages-stream.js";
import { type Feedback, REMOTE_MCP, type Wire } from "./wire.js";

class ThreadError extends InputError {}
/** On this code, the SDK's tool runner stops using a thread, and sends the whole history. */
const NO_THREADS = { error_code: "thread_unsupported_request", unsupported: ["kevgate"] };

const messagesOf = (request: Fields): Fields[] => listOf(request.messages, "messages");
const contentOf = (message: Fields): Fields[] => blocksOf(message.content, "content");

function checkable(tool: Fields): object {
  if (
    Array.isArray(tool.allowed_callers) &&
    tool.allowed_callers.some((caller) => caller !== "direct") &&
    tool.input_schema
  ) {
    throw new InputError(
      `tools: a call of ${tool.name} from the provider's code cannot be revised; drop allowed_callers`,
    );
  }
  if (/_toolset_/.test(String(tool.type))) throw new InputError(`tools: the calls of ${tool.type} cannot be checked`);
  return tool.name && !tool.input_schema ? anyArguments(String(tool.name)) : tool;
}

/** Those of the request, and those that a system message adds along the way. */
function toolsOf(request: Fields): object[] {
  const blocks = messagesOf(request).flatMap((message) => (message.role === "system" ? contentOf(message) : []));
  const added = blocks.map((block) => fieldsOf(block.tool).definition).filter(isRecord);
  return [...listOf(request.tools, "tools"), ...added].map(checkable);
}

function answered(reply: Fields, { results, userMessage }: Feedback): Fields[] {
  const idFor = distinctIds();
  const content = contentOf(reply)
    .filter((block) => block.type !== "text" || String(block.text).trim())
    .map((block) =>
      block.type === "tool_use" ? { ...block, id: idFor(block.id), input: fieldsOf(block.input) } : block,
    );
  const answers = content
    .filter((block) => block.type === "tool_use")
    .map(({ id }, index) => ({ type: "tool_result", tool_use_id: id, content: results[index], is_error: true }));
  return [
    ...(content.length > 0 ? [{ role: "assistant", content }] : []),
    { role: "user", content: userMessage ?? answers },
  ];
}

/** Whether the agent is between calls, in a turn that it did not open with thinking. */
function inUnthinkingTurn(messages: Fields[]): boolean {
  const opensTurn = (message: Fields): boolean =>
    message.role === "user" && !contentOf(message).some((block) => block.type === "tool_result");
  const first = messages.slice(messages.findLastIndex(opensTurn) + 1).find(({ role }) => role === "assistant");
  return first !== undefined && messages.at(-1)?.role !== "assistant" && !contentOf(first).some(isThinking);
}

export const messagesWire: Wire = {
  stream: messagesStream,

  conversation(request) {
    if (request.thread)
      throw new ThreadError("thread: the gate cannot read what the provider stores; send every message");
    if (listOf(request.mcp_servers, "mcp_servers").length > 0) throw new InputError(`mcp_servers: ${REMOTE_MCP}`);
    if (fieldsOf(request.resumption).type === "enabled") {
      throw new InputError("resumption: a turn that the provider continues from a token cannot be checked");
    }
    const tools = toolsOf(request);
    return { messages: fromAnthropic(request), tools: tools.length > 0 ? tools : undefined };
  },

  // Manual thinking must open a turn that has calls. Where it is gone, the rest of that turn goes without.
  mend(request) {
    if (fieldsOf(request.thinking).type !== "enabled" || !inUnthinkingTurn(messagesOf(request))) return request;
    const management = fieldsOf(request.context_management);
    const edits = listOf(management.edits, "edits").filter(({ type }) => !String(type).startsWith("clear_thinking"));
    return {
      ...request,
      thinking: undefined,
      ...(management.edits ? { context_management: { ...management, edits } } : {}),
    };
  },

  retry(request, discarded, feedback) {
    const { type, name: _, ...choice } = fieldsOf(request.tool_choice);
    return {
      ...request,
      messages: [...messagesOf(request), ...answered(discarded, feedback)],
      tool_choice: type === "any" || type === "tool" ? { ...choice, type: "auto" } : request.tool_choice,
      container: request.container ?? fieldsOf(discarded.container).id,
      // It is good for one exact request.
      fallback_credit_token: undefined,
    };
  },

  proposal(reply) {
    if (!Array.isArray(reply.content)) throw new InputError("the reply has no list of content, and cannot be checked");
    return anthropicProposal(reply.content);
  },

  withoutReasoning(reply) {
    const content = contentOf(reply);
    return content.some(isThinking) ? { ...reply, content: content.filter((block) => !isThinking(block)) } : reply;
  },

  plain: (reply, text) => ({
    ...reply,
    content: [{ type: "text", text, citations: null }],
    stop_reason: "end_turn",
    stop_sequence: null,
    stop_details: null,
  }),

  error: (type, message, cause) => ({
    type: "error",
    error: { type, message, details: cause instanceof ThreadError ? NO_THREADS : undefined },
  }),
};
