import { blocksOf } from "../../conversation/anthropic.js";
import { asText, type Fields, fieldsOf, listOf } from "../../conversation/chat-builder.js";
import { isRecord } from "../../conversation/shape.js";
import { InputError } from "../../errors.js";
import { StreamedCalls } from "./chat-calls.js";
import type { StreamFormat } from "./wire.js";

/** Fields that a server repeats, where it continues the others. */
const LABELS = new Set(["role", "id", "type", "channel"]);

/** Adds a delta to `whole`, which owns everything in it. */
function extend(whole: Fields, delta: Fields): Fields {
  for (const [key, piece] of Object.entries(delta)) {
    const sofar = whole[key];
    if (piece == null || key === "__proto__") continue;
    if (typeof piece === "string" && !Array.isArray(sofar))
      whole[key] = LABELS.has(key) ? piece : asText(sofar ?? "") + piece;
    else if (isRecord(piece)) whole[key] = extend(fieldsOf(sofar), piece);
    else if (Array.isArray(piece) || typeof piece === "string") {
      const list = Array.isArray(sofar) ? sofar : blocksOf(sofar || null, key);
      list.push(...(Array.isArray(piece) ? piece : blocksOf(piece || null, key)));
      whole[key] = list;
    } else whole[key] = piece;
  }
  return whole;
}

export const chatStream: StreamFormat = {
  named: false,

  assemble(chunks, done) {
    const [calls, legacy] = [new StreamedCalls(), new StreamedCalls()];
    const message: Fields = { role: "assistant", content: null };
    const choice: Fields = { index: 0, message, logprobs: null, finish_reason: null };
    const reply: Fields = {};
    let regular = true;
    for (const chunk of chunks) {
      for (const key in chunk) if (chunk[key] && key !== "__proto__") reply[key] = chunk[key];
      for (const piece of listOf(chunk.choices, "the reply's choices")) {
        if (piece.index) throw new InputError("the reply has several choices, and only one can be checked");
        // OpenAI's client takes a chunk's `message` in place of all deltas so far.
        if (piece.message) regular = false;
        const { tool_calls, function_call, ...delta } = fieldsOf(piece.delta ?? piece.message);
        extend(message, delta);
        for (const call of listOf(tool_calls, "the reply's tool_calls")) calls.add(call);
        if (function_call) legacy.add({ index: 0, type: "function", function: function_call });
        if (piece.logprobs) extend(choice, { logprobs: piece.logprobs });
        if (piece.finish_reason) choice.finish_reason = piece.finish_reason;
      }
    }
    if (!choice.finish_reason && !(done && reply.choices)) return undefined;
    if (calls.calls.length > 0) message.tool_calls = calls.calls;
    if (legacy.calls.length > 0) message.function_call = legacy.calls[0]?.function;
    regular &&= choice.finish_reason !== null;
    choice.finish_reason ??= message.tool_calls ? "tool_calls" : "stop";
    return { reply: { ...reply, choices: [choice] }, regular: regular && calls.regular && legacy.regular };
  },

  events({ choices, usage, ...head }) {
    const { message, logprobs, finish_reason } = listOf(choices, "choices")[0] ?? {};
    const { role, tool_calls, ...said } = fieldsOf(message);
    const chunk = (delta: Fields, rest?: Fields): Fields => ({
      ...head,
      choices: [{ index: 0, delta, finish_reason: null, ...rest }],
    });
    return [
      chunk({ role }),
      chunk(said, { logprobs }),
      ...listOf(tool_calls, "tool_calls").map((call, index) => chunk({ tool_calls: [{ ...call, index }] })),
      { ...chunk({}, { finish_reason }), usage },
    ];
  },

  withUsage: (chunk, usage) => (chunk.usage ? { ...chunk, usage } : chunk),
};
