// What reads and rewrites a provider's replies.
import assert from "node:assert/strict";
import { chatWire } from "../../src/adapters/wire/chat.js";
import { rewrite } from "../../src/adapters/wire/json-text.js";
import { messagesWire } from "../../src/adapters/wire/messages.js";
import { responsesWire } from "../../src/adapters/wire/responses.js";
import { readEvents, writeEvents } from "../../src/adapters/wire/sse.js";
import type { Wire } from "../../src/adapters/wire/wire.js";
import type { Fields } from "../../src/conversation/chat-builder.js";
import { readProposal } from "../../src/conversation/openai.js";
import { isRecord, jsonOrUndefined } from "../../src/conversation/shape.js";
import { type Target, target } from "./mutator.js";

const STREAMS = ['event: a\ndata: {"type":"a"}\n\n: ping\n\ndata: {"b":\r\ndata: 1}\r\n\r\ndata: [DONE]\n\n'];
const BODIES = ['{ "a": [{"b": 1.0}, "c", [2]], "2": {"d": 9007199254740993, "d": null}, "\\u0065": "" }'];

/** Arguments that a provider sent as text or null in place of an object are passed on as they came. */
function meaningOf(args: string): unknown {
  const value = jsonOrUndefined(args.trim() || "{}");
  if (value === undefined) return args.trim();
  return typeof value === "string" ? meaningOf(value) : (value ?? {});
}

/** A stream that is written anew must give a client the very calls that were checked. */
function stream({ stream: format, proposal }: Wire, reply: Fields): Target {
  const samples = [JSON.parse(JSON.stringify(format.events(reply))) as Fields[]];
  const callsIn = (body: Fields): unknown =>
    readProposal(proposal(body)).calls.map(({ name, arguments: args }) => [name, meaningOf(args)]);
  return target(
    (m) => m.value(samples).filter(isRecord),
    (events, passed) => {
      const assembled = format.assemble(events, true);
      if (!assembled) return false;
      passed();
      const checked = callsIn(assembled.reply);
      const again = format.assemble(JSON.parse(JSON.stringify(format.events(assembled.reply))), true);
      assert.deepEqual(again && callsIn(again.reply), checked);
    },
  );
}

export const wireTargets: Record<string, Target> = {
  "event-streams": target(
    (m) => m.text(STREAMS, ["\n", "\r", "\n\n", "data:", "data: {}\n\n", "event: b\n", "[DONE]"]),
    (text) => {
      const valuesIn = (source: string): unknown => readEvents(source, false)?.events.map(({ value }) => value);
      const read = readEvents(text, false);
      if (read)
        assert.deepEqual(
          valuesIn(writeEvents(read.events, false)),
          read.events.map(({ value }) => value),
        );
      return read !== undefined;
    },
  ),

  "chat-streams": stream(chatWire, {
    choices: [
      {
        message: {
          role: "assistant",
          content: "Hi",
          tool_calls: [{ id: "c", type: "function", function: { name: "f", arguments: "{}" } }],
        },
        finish_reason: "tool_calls",
      },
    ],
  }),
  "messages-streams": stream(messagesWire, {
    content: [
      { type: "text", text: "Hi" },
      { type: "tool_use", id: "c", name: "f", input: { a: 1 } },
    ],
  }),
  "responses-streams": stream(responsesWire, {
    status: "completed",
    output: [{ type: "function_call", id: "i", call_id: "c", name: "f", arguments: "{}" }],
  }),

  "json-edits": target(
    (m) => {
      const text = m.random() < 0.5 ? m.pick(BODIES) : m.text(BODIES, [" ", "\n", '"a":1,', "1,", '"__proto__":{},']);
      const value = jsonOrUndefined(text);
      return isRecord(value) ? { text, value, changed: m.value([value]) } : undefined;
    },
    (edit) => {
      if (edit)
        assert.equal(
          JSON.stringify(sorted(rewrite(edit, edit.changed))),
          JSON.stringify(sorted(JSON.stringify(edit.changed))),
        );
      return edit !== undefined;
    },
  ),
};

function sorted(json: string): unknown {
  return JSON.parse(json, (_, each) =>
    isRecord(each)
      ? Object.entries(each)
          .sort(([a], [b]) => (a < b ? -1 : 1))
          .concat([["", "end"]])
      : each,
  );
}
