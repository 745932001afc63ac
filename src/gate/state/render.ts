import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { SortHint } from "../../bundle/bundle.js";
import type { Policy } from "../../bundle/policy.js";
import type { AgentMessage, Message, ToolCall, ToolResult } from "../../conversation/message.js";
import { dateOf, type Moment, wallClockOf } from "../../conversation/time.js";
import { isJsonObject } from "../../judge/json.js";
import { normalize } from "../../normalize.js";
import { mustGiveWay } from "../pace.js";
import { quote, word } from "../quote.js";
import { annotateDates, exactJsonOf, flatten } from "./flatten.js";
import { sortOptions } from "./sort-options.js";

/** Raise it with any change to what the judge reads: a calibration holds only for the states that it was made on. */
export const STATE_FORMAT = 1;

const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
/** Each write's state shows its siblings, so without a limit the cost would grow as the square of their number. */
const MAX_SIBLINGS = 8;

export interface StateContext {
  policy?: Policy | undefined;
  sortHints?: ReadonlyMap<string, SortHint> | undefined;
  now: Moment;
}

/** The part of the judge's state that depends on neither the call nor the hour, and only grows at its end. */
export interface StatePrefix {
  text: string;
  /** Where the policy ends, and where the conversation does. */
  boundaries: [number, number];
  results: RenderedResult[];
}

export interface RenderedResult {
  message: ToolResult;
  line: string;
}

const linesOf = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join("");

/** A system prompt that holds most of the policy loses those lines: the judge has just read them. */
function withoutPolicy(prompt: string, policy: Policy | undefined): string {
  const policyLines = new Set(policy?.lines.map((line) => line.trim()).filter(Boolean));
  const lines = prompt.split("\n").map((line) => normalize(line.trim()));
  if (new Set(lines.filter((line) => policyLines.has(line))).size <= policyLines.size / 2) return prompt;
  const marker = "[the policy above]";
  return lines
    .filter(Boolean)
    .map((line) => (policyLines.has(line) ? marker : line))
    .filter((line, index, all) => line !== marker || all[index - 1] !== marker)
    .join("\n");
}

function renderCall(call: ToolCall, now: Moment): string {
  const args = exactJsonOf(call.arguments);
  return `${word(call.name)}(${isJsonObject(args) ? flatten(args, now) : quote(call.arguments)})`;
}

/** Each check of a conversation renders its results again, and parsing them is most of the work. */
const renderedResults = new LRUCache<string, { setting: string; rendered: string }>({
  maxSize: 8_000_000,
  sizeCalculation: ({ rendered }, text) => 100 + text.length + rendered.length,
});

export function clearRenderedResults(): void {
  renderedResults.clear();
}

function renderResult(result: ToolResult, { sortHints, now }: StateContext): string {
  const { text, isError, call } = result;
  const hint = call && sortHints?.get(call.name);
  const setting = JSON.stringify([isError, hint, dateOf(now), now.offsetMinutes]);
  const known = renderedResults.get(text);
  if (known?.setting === setting) return known.rendered;
  const json = exactJsonOf(text);
  const isSorted = hint && json !== undefined && sortOptions(json, hint);
  const remark = isError ? " (error)" : isSorted ? ` (lowest ${hint.by} first)` : "";
  const rendered = `${remark}: ${json === undefined ? quote(annotateDates(text, now)) : flatten(json, now) || "{}"}`;
  renderedResults.set(text, { setting, rendered });
  return rendered;
}

/** The results in `leftOut` are shown as a marker. */
export async function renderPrefix(
  messages: readonly Message[],
  context: StateContext,
  leftOut?: ReadonlySet<Message>,
): Promise<StatePrefix> {
  const { policy, now } = context;
  const callNumbers = new Map<ToolCall | undefined, number>();
  const results: RenderedResult[] = [];
  const render = (message: Message): string[] => {
    switch (message.role) {
      case "system":
        return [`System: ${quote(withoutPolicy(message.text, policy))}`];
      case "user":
        return [`User: ${quote(message.text)}`];
      case "tool": {
        const label = `Result ${callNumbers.get(message.call) ?? "of an earlier call"}`;
        const line = label + (leftOut?.has(message) ? ": [left out for length]" : renderResult(message, context));
        results.push({ message, line });
        return [line];
      }
      case "agent": {
        const lines = message.text.trim() || message.calls.length === 0 ? [`Agent: ${quote(message.text)}`] : [];
        for (const call of message.calls) {
          callNumbers.set(call, callNumbers.size + 1);
          lines.push(`Call ${callNumbers.size}: ${renderCall(call, now)}`);
        }
        return lines;
      }
    }
  };
  const policyText = policy ? linesOf(["=== Policy ===", ...policy.lines]) : "";
  const today = `${WEEKDAYS[wallClockOf(now).getUTCDay()]} ${dateOf(now)}`;
  const lines = [`=== Conversation (today is ${today}) ===`];
  for (const message of messages) {
    while (mustGiveWay()) await setImmediate();
    lines.push(...render(message));
  }
  const text = policyText + linesOf(lines);
  return { text, boundaries: [policyText.length, text.length], results };
}

/** What follows the conversation. The agent waits while the judge reads it, so it is kept short. */
export function renderProposal(proposal: AgentMessage, call: ToolCall, facts: readonly string[], now: Moment): string {
  const siblings = proposal.calls.filter((other) => other !== call);
  const unshown = siblings.length - MAX_SIBLINGS;
  return linesOf([
    "=== Proposed call ===",
    renderCall(call, now),
    ...siblings.slice(0, MAX_SIBLINGS).map((sibling) => `Sent with it, not yet run: ${renderCall(sibling, now)}`),
    ...(unshown > 0 ? [`Sent with it, not yet run: ${unshown} more calls`] : []),
    ...(proposal.text.trim() ? [`Said with it, not yet seen by the user: ${quote(proposal.text)}`] : []),
    ...(facts.length > 0 ? ["=== Facts from the records ===", ...facts.map(quote)] : []),
  ]);
}

export function renderReply({ text }: AgentMessage): string {
  return linesOf(["=== Proposed reply ===", quote(text)]);
}

export function renderRepeated(results: readonly RenderedResult[]): string {
  return results.length > 0
    ? linesOf(["=== Left-out results that the call names ===", ...results.map(({ line }) => line)])
    : "";
}
