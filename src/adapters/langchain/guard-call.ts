import { randomUUID } from "node:crypto";
import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import type { RunnableConfig } from "@langchain/core/runnables";
import type { ToolCall } from "../../conversation/message.js";
import type { ChatMessage } from "../../conversation/openai.js";
import { KevgateError } from "../../errors.js";
import type { Gate } from "../../gate/gate.js";
import type { GuardRequest } from "../../gate/guard-types.js";
import { assistantMessage, textOf } from "../chat.js";
import { type AdapterOptions, guardReply, watchReply } from "../guard-reply.js";
import { refuseSettings } from "../refusals.js";
import { dropsThinking, withoutReasoning } from "../thinking.js";
import { totalUsage } from "../usage.js";
import { announce, unheard } from "./streams.js";
import { amended, callsOf, retryMessages, toChat, toDefinition } from "./translate.js";

/** One call of the agent's model. */
export interface ModelCall<Result> {
  /** With the system prompt. */
  messages: BaseMessage[];
  tools: readonly object[];
  model: object;
  settings?: object | undefined;
  config: RunnableConfig;
  /** Whether a call only carries the agent's structured answer. */
  isAnswer?(call: ToolCall): boolean;
  /** Calls the model. On a retry, `feedback` goes after the messages. */
  send(feedback: BaseMessage[] | undefined): Promise<Result> | Result;
}

/** A result is one message; several, with a structured answer; or none, where other middleware gave a command. */
function messagesOf(result: object): AIMessage[] {
  const messages: unknown[] = "messages" in result && Array.isArray(result.messages) ? result.messages : [result];
  return messages.filter((message) => AIMessage.isInstance(message));
}

/** Some models open their text with their reasoning, and LangChain reads it as such. */
const THINK_TAGS = /^\s*<think>.*?<\/think>\s*/s;

function revised(reply: AIMessage, { model, settings }: ModelCall<unknown>): Partial<AIMessage> {
  const { additional_kwargs, response_metadata, tool_calls = [] } = reply;
  const untagged = (text: unknown): string => String(text).replace(THINK_TAGS, "");
  const content =
    typeof reply.content === "string"
      ? untagged(reply.content)
      : reply.content.map((block) => (block.type === "text" ? { ...block, text: untagged(block.text) } : block));
  const unsign = dropsThinking([model, settings], tool_calls.length > 0);
  return withoutReasoning({ content, additional_kwargs, response_metadata }, unsign);
}

export async function guardCall<Result extends object>(
  gate: Gate,
  options: AdapterOptions,
  call: ModelCall<Result>,
): Promise<Result | AIMessage> {
  const { messages, tools, settings, config, isAnswer = () => false, send } = call;
  const isShown = (made: ToolCall): boolean => !isAnswer(made);
  const readRequest = (): GuardRequest => {
    refuseSettings(settings);
    return { messages: messages.map(toChat), tools: tools.map(toDefinition) };
  };
  // The agent runs the calls of the last message only.
  const finalOf = (result: Result): AIMessage => messagesOf(result).at(-1) ?? new AIMessage("");
  const toProposal = (result: Result): ChatMessage =>
    assistantMessage(textOf(finalOf(result).content), callsOf(finalOf(result)).filter(isShown));
  const discard = (result: Result): AIMessage => {
    if (!callsOf(finalOf(result)).some(isAnswer)) return finalOf(result);
    throw new KevgateError("a flagged reply has an invalid structured answer, so LangChain would store it regardless");
  };

  if (gate.shadow) {
    const result = await send(undefined);
    watchReply(gate, options, () => ({ ...readRequest(), proposal: toProposal(result) }));
    return result;
  }

  const { replies, last, heldText } = await guardReply<Result>(gate, options, {
    ...readRequest(),
    signal: config.signal,
    ask: (retry) => unheard(config, () => send(retry && retryMessages(discard(retry.proposal), retry, isShown))),
    toProposal,
  });
  const usages = replies.map((result) => messagesOf(result)[0]?.usage_metadata);
  const deliver = async (message: AIMessage): Promise<AIMessage> => {
    await announce(config, messages, message);
    return message;
  };
  if (heldText !== undefined) {
    const { name } = discard(last);
    return deliver(new AIMessage({ id: randomUUID(), name, content: heldText, usage_metadata: totalUsage(usages) }));
  }
  const [reply] = messagesOf(last);
  if (!reply) return last;
  const accepted = await deliver(
    replies.length === 1 ? reply : amended(reply, { ...revised(reply, call), usage_metadata: totalUsage(usages) }),
  );
  if (!("messages" in last && Array.isArray(last.messages))) return accepted;
  return { ...last, messages: last.messages.map((message) => (message === reply ? accepted : message)) };
}
