// Every request to an LLM repeats its conversation so far, and each of the agent's messages must be counted once.

import { rollup } from "d3-array";
import type { Fields } from "../../conversation/chat-builder.js";
import type { Message, ToolCall } from "../../conversation/message.js";
import { readMessages } from "../../conversation/openai.js";
import { jsonOrUndefined } from "../../conversation/shape.js";
import { sha256Of } from "../../sha256.js";
import { readMessageLog } from "./message-log.js";
import { Packed } from "./packed.js";
import type { Transcript } from "./transcript.js";

/** Unlike `call_0`, it belongs to one call in the world. */
const RANDOM_ID = /[A-Za-z\d]{20}|[\da-f]{12}/;

type Exchange = { place: string; value: Fields };

interface Mark {
  /** The message's place in its conversation. */
  index: number;
  calls: readonly ToolCall[];
  /** Fingerprints: of the message, and of the conversation up to and with it. */
  own: string;
  path: string;
  isUnique: boolean;
}

const spelt = (call: ToolCall): unknown[] => [call.id, call.name, jsonOrUndefined(call.arguments) ?? call.arguments];
const fingerprintOf = (value: unknown): string => sha256Of(JSON.stringify(value)).slice(0, 32);
const add = (counts: Map<string, number>, key: string, by = 1): unknown => counts.set(key, (counts.get(key) ?? 0) + by);

/** System prompts change between requests, so they are left out. */
function marksOf(messages: readonly Message[]): Mark[] {
  let path = "";
  return messages.flatMap((message, index) => {
    if (message.role === "system") return [];
    const calls = message.role === "agent" ? message.calls : [];
    // Clients often drop the text beside a call when they send it back.
    const own = fingerprintOf([message.role, calls.length > 0 ? calls.map(spelt) : message.text.trim()]);
    path = fingerprintOf([path, own]);
    return { index, calls, own, path, isUnique: calls.some(({ id }) => RANDOM_ID.test(id)) };
  });
}

/**
 * Of the exchanges, in any order, only those are kept that no other continues. Those still overlap where an agent
 * trimmed its history or asked again, and a message then counts in the conversation to which it was the response.
 */
export class GatewayLog {
  readonly #continued = new Set<string>();
  readonly #last = new Map<string, Packed<Exchange>[]>();
  /** How often each message was a response, and how many of the responses to each conversation are yet to be given. */
  readonly #responses = new Map<string, number>();
  readonly #due = new Map<string, number>();
  readonly #errors = new Map<string, string>();
  /** The task in which each message with calls was first given. */
  readonly #tasks = new Map<string, string>();

  add(exchange: Exchange): void {
    const messages = readMessages(readMessageLog(exchange.value).messages);
    for (const message of messages) {
      if (message.role === "tool" && message.isError && message.call)
        this.#errors.set(fingerprintOf(spelt(message.call)), message.text);
    }
    const earlier = marksOf(messages);
    const { own = "", path = "", isUnique = false } = earlier.pop() ?? {};
    if (isUnique && this.#due.has(path)) return; // logged twice
    add(this.#responses, own);
    add(this.#due, path);
    for (const mark of earlier) {
      this.#continued.add(mark.path);
      this.#last.delete(mark.path);
    }
    if (this.#continued.has(path)) return;
    const alike = this.#last.get(path) ?? [];
    alike.push(new Packed(exchange));
    this.#last.set(path, alike);
  }

  *[Symbol.iterator](): Generator<{ place: string; value: Transcript }> {
    for (const packed of [...this.#last.values()].flat()) {
      const { place, value } = packed.unpack();
      yield { place, value: this.#withoutOverlap(place, readMessageLog(value)) };
    }
  }

  #withoutOverlap(place: string, transcript: Transcript): Transcript {
    const messages = readMessages(transcript.messages);
    const marks = marksOf(messages).filter(({ index }) => messages[index]?.role === "agent");
    const due = new Set(marks.filter(({ path }) => this.#due.get(path)));
    for (const { path } of due) add(this.#due, path, -1);
    const dueHere = rollup(
      due,
      ({ length }) => length,
      ({ own }) => own,
    );
    const isGivenElsewhere = ({ own, isUnique }: Mark): boolean =>
      (this.#responses.get(own) ?? 0) > (dueHere.get(own) ?? 0) || (isUnique && this.#tasks.has(own));
    const repeated = new Set(marks.filter((mark) => !due.has(mark) && isGivenElsewhere(mark)));

    const shared = marks.filter((mark) => mark.isUnique || repeated.has(mark));
    const taskId = transcript.taskId ?? shared.map(({ own }) => this.#tasks.get(own)).find(Boolean) ?? place;
    for (const { own, calls } of marks) if (calls.length > 0) this.#tasks.set(own, taskId);

    // The results of the last calls are in a later request, which may have been trimmed.
    const last = messages.at(-1);
    const errors = (last?.role === "agent" ? last.calls : []).flatMap((call) => {
      const content = this.#errors.get(fingerprintOf(spelt(call)));
      return content === undefined
        ? []
        : { role: "tool", tool_call_id: call.id, name: call.name, content, is_error: true };
    });
    const countedElsewhere = new Set([...repeated].map(({ index }) => index));
    return { ...transcript, taskId, countedElsewhere, messages: [...transcript.messages, ...errors] };
  }
}
