import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fromAnthropic } from "../../src/conversation/anthropic.js";
import { readMessages } from "../../src/conversation/openai.js";
import { fromResponses } from "../../src/conversation/responses.js";

const text = fc.string({ unit: "grapheme", minLength: 1, maxLength: 8 });
const call = fc.record({
  name: text,
  args: fc.dictionary(text, fc.jsonValue({ maxDepth: 1 }), { maxKeys: 2 }),
  result: text,
});
/** The user speaks, the agent calls, and the results come back in either order. */
const turn = fc.record({ user: text, agent: text, calls: fc.array(call, { maxLength: 3 }), isReversed: fc.boolean() });
const turns = fc.array(turn, { maxLength: 4 }).map((all) =>
  all.map(({ isReversed, ...each }) => {
    // Every turn uses the same ids again, as some providers do.
    const calls = each.calls.map((call, index) => ({ ...call, id: `c${index}`, json: JSON.stringify(call.args) }));
    return { ...each, calls, answered: isReversed ? calls.toReversed() : calls };
  }),
);

const FORMATS = {
  chat: (all) =>
    all.flatMap(({ user, agent, calls, answered }) => [
      { role: "user", content: [{ type: "text", text: user }] },
      {
        role: "assistant",
        content: agent,
        tool_calls: calls.map(({ id, name, args }) => ({ id, function: { name, arguments: args } })),
      },
      ...answered.map(({ id, result }) => ({ role: "tool", tool_call_id: id, content: result })),
    ]),
  anthropic: (all) =>
    fromAnthropic({
      messages: all.flatMap(({ user, agent, calls, answered }) => [
        { role: "user", content: user },
        {
          role: "assistant",
          content: [
            { type: "text", text: agent },
            ...calls.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args })),
          ],
        },
        {
          role: "user",
          content: answered.map(({ id, result }) => ({ type: "tool_result", tool_use_id: id, content: result })),
        },
      ]),
    }),
  responses: (all) =>
    fromResponses({
      input: all.flatMap(({ user, agent, calls, answered }) => [
        { role: "user", content: user },
        { type: "message", role: "assistant", content: [{ type: "output_text", text: agent }] },
        ...calls.map(({ id, name, json }) => ({ type: "function_call", call_id: id, name, arguments: json })),
        ...answered.map(({ id, result }) => ({ type: "function_call_output", call_id: id, output: result })),
      ]),
    }),
};

test.each(Object.keys(FORMATS))("any conversation comes back whole from the %s format", async (format) => {
  const callOf = ({ id, name, json }) => ({ id, name, arguments: json });
  const property = fc.property(turns, (all) => {
    expect(readMessages(FORMATS[format](all))).toEqual(
      all.flatMap(({ user, agent, calls, answered }) => [
        { role: "user", text: user },
        { role: "agent", text: agent, calls: calls.map(callOf) },
        ...answered.map((each) => ({ role: "tool", text: each.result, isError: false, call: callOf(each) })),
      ]),
    );
  });
  await fc.assert(property, { seed: 3, numRuns: 100 });
});
