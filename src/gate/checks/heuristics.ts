// Checks that need no policy and no model. Each can be wrong, so neither can hold a write for good.

import { isDeepStrictEqual } from "node:util";
import type { Message, ToolCall } from "../../conversation/message.js";
import { callsOf } from "../../conversation/message.js";
import { shorten } from "../../text.js";
import { identifiersIn, missingFrom, type Sought, sought } from "../identifiers.js";
import { quote, word } from "../quote.js";
import { exactJsonOf } from "../state/flatten.js";

export interface Suspicion {
  id: "unknown_identifier" | "repeated_write";
  text: string;
}

const MAX_IDENTIFIERS = 200;
const MAX_LISTED = 8;

/** Errors echo an invented identifier, and the agent's own words may be where it was invented. */
function sourcesIn(message: Message): string[] {
  if (message.role === "tool") return message.isError ? [] : [message.text, message.call?.arguments ?? ""];
  return message.role === "agent" ? [] : [message.text];
}

/** Identifiers in the call that no user, prompt or successful tool has given. */
export async function checkGrounding(
  call: ToolCall,
  history: readonly Message[],
  policy: readonly string[],
): Promise<Suspicion[]> {
  let unseen: readonly Sought[] = identifiersIn(exactJsonOf(call.arguments)).slice(0, MAX_IDENTIFIERS).map(sought);
  for (const source of [...policy, ...history.flatMap(sourcesIn)].reverse()) {
    if (unseen.length === 0) break;
    unseen = await missingFrom(source, unseen);
  }
  const listed = new Set(unseen.map(({ field, value }) => `${word(shorten(field, 80))} ${quote(value)}`));
  return [...listed].slice(0, MAX_LISTED).map((identifier) => ({
    id: "unknown_identifier",
    text: `The ${identifier} comes from neither the user nor a tool's result. Look it up, or ask for it.`,
  }));
}

/** The write just made, again. After another write or a word from the user, the same call can be right. */
export function checkRepeat(
  call: ToolCall,
  turn: readonly Message[],
  isWrite: (call: ToolCall) => boolean,
): Suspicion[] {
  const calls = callsOf(turn);
  const last = calls.findLast(isWrite);
  // Any call, such as a login, may have cleared what made it fail.
  const hasFailed = turn.some((message) => message.role === "tool" && message.call === last && message.isError);
  if (hasFailed && last !== calls.at(-1)) return [];
  if (last?.name !== call.name || !isDeepStrictEqual(exactJsonOf(last.arguments), exactJsonOf(call.arguments)))
    return [];
  return [{ id: "repeated_write", text: "This is the same call as your last write, and nothing has changed since." }];
}
