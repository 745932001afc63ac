// Feedback goes in as the discarded message's tool results, or as a user message after a text. Chat templates refuse a
// late system message, and providers refuse a call without its result.
import { type Fields, fieldsOf, listOf } from "../conversation/chat-builder.js";
import { type ChatMessage, readProposal } from "../conversation/openai.js";
import { distinctIds, parsableArguments } from "./discarded-calls.js";
import type { Retry } from "./guard-types.js";

const NOT_RUN = "Not run either: see above.";
/** What compatible servers add to a message and want back with its calls. */
const ECHOED = ["reasoning", "reasoning_content", "reasoning_details", "thinking_blocks", "extra_content"];

export function retryFor<Proposal extends ChatMessage>(proposal: Proposal, feedback: string): Retry<Proposal> {
  const results = readProposal(proposal).calls.map((_, index) => (index === 0 ? feedback : NOT_RUN));
  return results.length > 0 ? { proposal, results } : { proposal, results, userMessage: feedback };
}

/** The discarded message, mended into one that a provider takes back, and the feedback. */
export function retryMessages({ proposal, results, userMessage }: Retry<object>): (ChatMessage & Fields)[] {
  const message = fieldsOf(proposal);
  const idFor = distinctIds();
  const mend = (call: unknown): Fields => ({
    ...fieldsOf(call),
    arguments: parsableArguments(fieldsOf(call).arguments),
  });
  const calls = listOf(message.tool_calls, "the reply's tool_calls").map(({ index: _, ...call }) => ({
    ...call,
    id: idFor(call.id),
    type: "function",
    function: mend(call.function),
  }));
  const legacy = message.function_call ? mend(message.function_call) : undefined;
  const discarded = {
    ...Object.fromEntries(ECHOED.filter((key) => message[key] != null).map((key) => [key, message[key]])),
    role: "assistant",
    content: message.content || message.refusal || (userMessage ? "" : null),
    ...(calls.length > 0 && { tool_calls: calls }),
    ...(legacy && { function_call: legacy }),
  };
  return [
    discarded,
    ...calls.map(({ id }, index) => ({ role: "tool", tool_call_id: id, content: results[index] })),
    ...(legacy ? [{ role: "function", name: legacy.name, content: results.at(-1) }] : []),
    ...(userMessage ? [{ role: "user", content: userMessage }] : []),
  ];
}
