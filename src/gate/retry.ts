// Feedback goes in as the discarded message's tool results, or as a user message after a text. Chat templates refuse a
// late system message, and providers refuse a call without its result.
import { type ChatMessage, readProposal } from "../conversation/openai.js";
import type { Retry } from "./guard-types.js";

const NOT_RUN = "Not run either: see the first result.";

export function retryFor<Proposal extends ChatMessage>(proposal: Proposal, feedback: string): Retry<Proposal> {
  const results = readProposal(proposal).calls.map((_, index) => (index === 0 ? feedback : NOT_RUN));
  return results.length > 0 ? { proposal, results } : { proposal, results, userMessage: feedback };
}

export function retryMessages(retry: Retry<ChatMessage> | undefined): ChatMessage[] {
  if (!retry) return [];
  const { proposal, results, userMessage } = retry;
  if (userMessage !== undefined) return [proposal, { role: "user", content: userMessage }];
  const toolCalls = (proposal as { tool_calls?: unknown[] | null }).tool_calls?.length ?? 0;
  const answers = readProposal(proposal).calls.map(({ id, name }, index) =>
    index < toolCalls
      ? { role: "tool", tool_call_id: id, content: results[index] }
      : { role: "function", name, content: results[index] },
  );
  return [proposal, ...answers];
}
