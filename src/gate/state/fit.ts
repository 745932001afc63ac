// Makes a conversation fit the judge's context, and says what that took.

import type { Message, ToolCall, ToolResult } from "../../conversation/message.js";
import { KevgateError } from "../../errors.js";
import { MAX_CHARACTERS_PER_TOKEN } from "../../judge/format/request.js";
import type { Judge } from "../../judge/judge.js";
import { DEFAULT_CONTEXT_TOKENS } from "../../judge/judge.js";
import { identifiersIn, missingFrom, sought } from "../identifiers.js";
import { exactJsonOf } from "./flatten.js";
import { type RenderedResult, renderPrefix, renderRepeated, type StateContext, type StatePrefix } from "./render.js";

/** For a judge that cannot count, and a text far too long for it. Records, with their digits and ids, come close to this. */
const BYTES_PER_TOKEN = 2.5;
const BULKY_TOKENS = 64;
/** More than the marker that takes a result's place. */
const MARKER_TOKENS = 24;
const QUESTION_TOKENS = 256;

export interface FittedPrefix extends StatePrefix {
  tokens: number;
  /** Oldest first. */
  leftOut: (RenderedResult & { tokens: number })[];
}

/** What the judge was shown. */
export interface StateSize {
  tokens: number;
  /** Tool results that were replaced by a marker, and those of them that were shown after the call. */
  leftOut: number;
  repeated: number;
  isPastValidatedLength: boolean;
}

const contextOf = (judge: Judge): number => judge.info?.contextTokens ?? DEFAULT_CONTEXT_TOKENS;
/** Kept free for what follows the conversation. */
const reserveOf = (judge: Judge): number => contextOf(judge) / 8;

/** About what fills the context with prose. */
export const mostCharacters = (judge: Judge): number => 4 * contextOf(judge);

async function tokensIn(text: string, judge: Judge): Promise<number> {
  const isWorthCounting = text.length <= MAX_CHARACTERS_PER_TOKEN * contextOf(judge);
  if (!isWorthCounting || !judge.countTokens) return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
  const tokens = await judge.countTokens(text);
  // With NaN for a count, every result would be left out, and the judge would object to nothing.
  if (!Number.isFinite(tokens)) throw new KevgateError(`it counted ${tokens} tokens`);
  return tokens;
}

/**
 * Leaves out the oldest bulky results, a quarter of the context at a time. What goes depends on neither the call nor,
 * between those steps, the newest messages, so the judge's cache stays good.
 */
export async function fitPrefix(
  history: readonly Message[],
  context: StateContext,
  judge: Judge,
): Promise<FittedPrefix> {
  const whole = await renderPrefix(history, context);
  const tokens = await tokensIn(whole.text, judge);
  const excess = tokens - (contextOf(judge) - reserveOf(judge));
  if (excess <= 0) return { ...whole, tokens, leftOut: [] };

  const stride = contextOf(judge) / 4;
  const perText = await tokensIn("", judge);
  const leftOut: FittedPrefix["leftOut"] = [];
  let toSave = Math.ceil(excess / stride) * stride;
  for (const result of whole.results) {
    if (toSave <= 0) break;
    const tokens = (await tokensIn(result.line, judge)) - perText;
    if (tokens < BULKY_TOKENS) continue;
    leftOut.push({ ...result, tokens });
    toSave -= tokens - MARKER_TOKENS;
  }
  const fitted = await renderPrefix(history, context, new Set(leftOut.map(({ message }) => message)));
  return { ...fitted, tokens: await tokensIn(fitted.text, judge), leftOut };
}

/** The whole state: after `ending` come the newest left-out results that name an identifier of the call. */
export async function fitState(
  prefix: FittedPrefix,
  ending: string,
  call: ToolCall | undefined,
  judge: Judge,
): Promise<{ state: string; size: StateSize }> {
  let tokens = prefix.tokens + (await tokensIn(ending, judge));
  const limit = Math.min(contextOf(judge) - QUESTION_TOKENS, tokens + reserveOf(judge));
  const identifiers = call && prefix.leftOut.length > 0 ? identifiersIn(exactJsonOf(call.arguments)).map(sought) : [];
  const naming = async (textOf: (result: ToolResult) => string): Promise<FittedPrefix["leftOut"]> => {
    const found = [];
    for (const result of prefix.leftOut.toReversed())
      if ((await missingFrom(textOf(result.message), identifiers)).length < identifiers.length) found.push(result);
    return found;
  };

  // A result that was fetched by the identifier is its record. Others only mention it, and get the room that is left.
  const [records, mentions] = [await naming(({ call }) => call?.arguments ?? ""), await naming(({ text }) => text)];
  const repeated = new Set<RenderedResult>();
  for (const result of new Set([...records, ...mentions])) {
    if (tokens + result.tokens > limit) continue;
    repeated.add(result);
    tokens += result.tokens;
  }
  if (tokens > contextOf(judge)) {
    throw new KevgateError(
      `the conversation takes ${tokens} tokens without its bulky results, and the context is ${contextOf(judge)}`,
    );
  }
  const isPastValidatedLength = tokens > (judge.info?.validatedContext ?? Infinity);
  return {
    state: prefix.text + ending + renderRepeated(prefix.leftOut.filter((result) => repeated.has(result))),
    size: { tokens, leftOut: prefix.leftOut.length, repeated: repeated.size, isPastValidatedLength },
  };
}
