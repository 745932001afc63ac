import { type Fields, fieldsOf, listOf } from "../../conversation/chat-builder.js";
import type { ChatMessage } from "../../conversation/openai.js";
import { InputError } from "../../errors.js";
import { retryMessages } from "../../gate/retry.js";
import { chatStream } from "./chat-stream.js";
import { REMOTE_MCP, type Wire } from "./wire.js";

const REASONING_TEXTS = ["reasoning", "reasoning_content"];

const choiceOf = (reply: Fields): Fields => listOf(reply.choices, "the reply's choices")[0] ?? {};
const messageOf = (reply: Fields): Fields => fieldsOf(choiceOf(reply).message);
const callsOf = (message: Fields): Fields[] => listOf(message.tool_calls, "the reply's tool_calls");

function relaxed(choice: unknown): unknown {
  const { type, allowed_tools } = fieldsOf(choice);
  if (type === "allowed_tools") return { type, allowed_tools: { ...fieldsOf(allowed_tools), mode: "auto" } };
  return choice == null || choice === "none" ? choice : "auto";
}

/** Gemini refuses a call without its encrypted signature, which is not tied to the messages before it. */
function isNeededBack({ type, format }: Fields): boolean {
  return type === "reasoning.encrypted" && String(format).startsWith("google");
}

export const chatWire: Wire = {
  stream: chatStream,

  conversation({ messages, tools, functions, n }) {
    if (Number(n) > 1) throw new InputError("n: only one choice can be checked and revised; send a request for each");
    const offered = [...listOf(tools, "tools"), ...listOf(functions, "functions")];
    if (offered.some(({ type }) => type === "mcp")) throw new InputError(`tools: ${REMOTE_MCP}`);
    if (offered.some(({ type }) => type === "custom")) {
      throw new InputError("tools: the calls of a custom tool cannot be checked; offer it as a function");
    }
    return { messages: messages as ChatMessage[], tools: offered.length > 0 ? offered : undefined };
  },

  retry: (request, discarded, feedback) => ({
    ...request,
    messages: [
      ...listOf(request.messages, "messages"),
      ...retryMessages({ ...feedback, proposal: messageOf(discarded) }),
    ],
    tool_choice: relaxed(request.tool_choice),
    function_call: relaxed(request.function_call),
  }),

  proposal(reply) {
    const choices = listOf(reply.choices, "the reply's choices").length;
    if (choices > 1 || !Array.isArray(reply.choices)) {
      throw new InputError(`the reply has ${choices} choices, and only one can be checked`);
    }
    const message = messageOf(reply);
    const foreign = callsOf(message).find(({ type }) => type && type !== "function");
    if (foreign) throw new InputError(`the reply: a ${JSON.stringify(foreign.type)} call cannot be checked`);
    return { ...message, role: "assistant" };
  },

  withoutReasoning(reply) {
    const { thinking_blocks, reasoning_details, ...message } = messageOf(reply);
    const texts = REASONING_TEXTS.filter((key) => message[key]);
    if (!thinking_blocks && !reasoning_details && texts.length === 0) return reply;
    // Emptied, not removed: some servers refuse a call that comes back without the field.
    for (const key of texts) message[key] = "";
    if (reasoning_details) message.reasoning_details = listOf(reasoning_details, "the reply").filter(isNeededBack);
    return { ...reply, choices: [{ ...choiceOf(reply), message }] };
  },

  plain: (reply, content) => ({
    ...reply,
    choices: [
      { index: 0, message: { role: "assistant", content, refusal: null }, logprobs: null, finish_reason: "stop" },
    ],
  }),

  error: (type, message) => ({ error: { message, type, param: null, code: "kevgate" } }),
};
