import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { lookUp, refund } from "./driver.js";
import { anthropic } from "./fetch-anthropic-driver.js";
import { chat, chunk } from "./fetch-chat-driver.js";
import { responses } from "./fetch-responses-driver.js";
import { formats, setUp, wholeOf } from "./fetch-setup.js";
import { halves, sse } from "./fetch-upstream.js";
import { done, FEEDBACK, right, wrong } from "./suite.js";

const streamed = { stream: true, client: { maxRetries: 0 } };
const eventsOf = (format, reply) => format.events(wholeOf(format, reply));

const whole = ({ id, name, args }) => ({ id, type: "function", function: { name, arguments: JSON.stringify(args) } });
const pieces = ({ args }, rest) => halves(JSON.stringify(args)).map((piece) => rest(piece));
const opening = ({ id, name }, index) => ({ index, id, type: "function", function: { name, arguments: "" } });
const plainly = (call, index) => [
  opening(call, index),
  ...pieces(call, (piece) => ({ index, function: { arguments: piece } })),
];

/** How servers send the pieces of calls. */
const DIALECTS = {
  "without numbers": (calls) => calls.map(whole),
  "without numbers, in pieces": (calls) => calls.flatMap((call) => plainly(call, undefined)),
  "all numbered 0": (calls) => calls.flatMap((call) => plainly(call, 0)),
  "all numbered 0, without ids": (calls) => calls.map((call) => ({ ...whole(call), id: "", index: 0 })),
  "numbered from 1": (calls) => calls.flatMap((call, index) => plainly(call, index + 1)),
  interleaved: (calls) => [0, 1, 2].flatMap((step) => calls.map((call, index) => plainly(call, index)[step])),
  "with the name repeated": (calls) =>
    calls.flatMap((call, index) =>
      pieces(call, (piece) => ({ ...opening(call, index), function: { name: call.name, arguments: piece } })),
    ),
  "with the name split": (calls) =>
    calls.flatMap((call, index) => {
      const [start, end] = halves(call.name);
      return plainly({ ...call, name: start }, index).toSpliced(1, 0, { index, function: { name: end } });
    }),
  "with a new id on each piece": (calls) =>
    calls.flatMap((call, index) => plainly(call, index).map((piece, n) => ({ id: `piece_${index}_${n}`, ...piece }))),
  "with arguments as an object": (calls) =>
    calls.map((call, index) => ({ ...opening(call, index), function: { name: call.name, arguments: call.args } })),
};

describe.each(Object.entries(DIALECTS))("chat calls %s", (_, dialect) => {
  const respond = (calls) =>
    sse(
      chat.frame([
        chunk({ role: "assistant" }),
        ...dialect(calls).map((piece) => chunk({ tool_calls: [piece] })),
        chunk({}, "stop"),
      ]),
    );
  const withoutIds = (calls) => calls.map(({ name, args }) => ({ name, args }));

  test("are all checked", async () => {
    const { ask, seen } = await setUp(chat, [respond([lookUp("a"), refund(240, "b")]), done], streamed);
    expect(chat.read(await ask())).toMatchObject({ text: done.text, calls: [] });
    expect(seen[1].init.body).toContain(FEEDBACK);
  });

  test("reach the client as they were checked", async () => {
    const calls = [lookUp("a"), refund(204, "b")];
    const { ask } = await setUp(chat, [respond(calls)], streamed);
    expect(withoutIds(chat.read(await ask()).calls)).toEqual(withoutIds(calls));
  });
});

test.each([
  ["no [DONE]", (events) => chat.frame(events).replace("data: [DONE]\n\n", "")],
  ["no last empty line", (events) => chat.frame(events.slice(0, -1)).replace("\n\ndata: [DONE]\n\n", "")],
  ["no finish_reason", (events) => chat.frame(events.slice(0, -2))],
  ["a chunk without choices first", (events) => chat.frame([{ id: "", choices: [] }, ...events])],
])("a chat stream with %s is checked, and can be read", async (_, frame) => {
  const script = [wrong(), right].map((reply) => sse(frame(eventsOf(chat, reply))));
  expect(chat.read(await (await setUp(chat, script, streamed)).ask()).calls).toEqual(right.calls);
});

test.each([
  ["a second byte order mark", "\ufeff\ufeff"],
  ["a byte order mark that was encoded twice", "\xef\xbb\xbf"],
])("a stream with %s reaches the client with none", async (_, mark) => {
  const text = chat.frame(eventsOf(chat, right));
  const response = await (await setUp(chat, [sse(mark + text)], { stream: true })).post();
  expect(Buffer.from(await response.bytes()).toString()).toBe(text);
});

describe.each(["\ufeffdata: ", " data: ", "data : ", "Data: ", "retry: ", ""])(
  "a call on a line that starts with %j",
  (start) => {
    test.each(["", "\r", "\n", "\n\n"])("and ends with %j does not reach the client", async (end) => {
      const text = chat.frame(eventsOf(chat, done)).replace("data: [DONE]\n\n", "");
      const call = eventsOf(chat, wrong()).find(({ choices }) => choices[0]?.delta.tool_calls);
      const response = await (
        await setUp(chat, [sse(text + start + JSON.stringify(call) + end)], { stream: true })
      ).post();
      expect(await response.text()).toBe(`${text}data: [DONE]\n\n`);
    });
  },
);

test("a call in a chunk's `message` does not reach the client", async () => {
  const events = eventsOf(chat, done);
  events.at(-2).choices[0].message = wholeOf(chat, wrong()).choices[0].message;
  expect(chat.read(await (await setUp(chat, [sse(chat.frame(events))], streamed)).ask()).calls).toEqual([]);
});

test("a chat reply that comes whole in one chunk is checked", async () => {
  const script = [wrong(), right].map((reply) => sse(chat.frame([wholeOf(chat, reply)])));
  expect(chat.read(await (await setUp(chat, script, streamed)).ask())).toMatchObject(right);
});

describe.each(formats)("$name", (format) => {
  test("passes on nothing of a stream, wherever it is cut", async () => {
    const text = format.frame(eventsOf(format, right));
    const end = format === chat ? text.indexOf('"tool_calls"}') : text.length - 3;
    const isRefused = async (length) => {
      const response = await (await setUp(format, [sse(text.slice(0, length))], { stream: true })).post();
      const passed = await response.text();
      expect(passed).toContain("broke off");
      expect(passed).not.toMatch(/Sending|refund_order/);
    };
    await fc.assert(fc.property(fc.nat(end), isRefused), { seed: 1, numRuns: 60 });
  });

  test("lets the client ask again after a cut", async () => {
    const cut = sse(format.frame(eventsOf(format, wrong())).slice(0, 300));
    const { ask, sent } = await setUp(format, [cut, right], { stream: true });
    expect(format.read(await ask({ timeout: 60_000 })).calls).toEqual(right.calls);
    expect(sent).toHaveLength(2);
  });

  test("reads a stream that comes byte by byte", async () => {
    const text = format.frame(eventsOf(format, { ...right, text: "204 € für Sie 🏕" }));
    const body = ReadableStream.from([...Buffer.from(text)].map((byte) => Uint8Array.of(byte)));
    expect(await (await (await setUp(format, [sse(body)], streamed)).post()).text()).toBe(text);
  });

  test("drops what follows the end of a stream", async () => {
    const text = [done, wrong()].map((reply) => format.frame(eventsOf(format, reply))).join("");
    const passed = await (await (await setUp(format, [sse(text)], streamed)).post()).text();
    expect(passed).toContain("on its way");
    expect(passed).not.toContain("refund_order");
  });

  test("passes on an error in a stream, and nothing before it", async () => {
    const error = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } };
    const { ask } = await setUp(
      format,
      [sse(format.frame([...eventsOf(format, wrong()).slice(0, -2), error]))],
      streamed,
    );
    const events = [];
    await expect(ask({ onEvent: (event) => events.push(event) })).rejects.toThrow("Overloaded");
    expect(events).toEqual([]);
  });

  test("flags arguments that the token limit cut, and retries with a valid request", async () => {
    const cut = format.frame(eventsOf(format, right)).replaceAll(":204}", ":204");
    const { ask, seen } = await setUp(format, [sse(cut), done], streamed);
    expect(format.read(await ask())).toMatchObject({ text: done.text, calls: [] });
    expect(seen[1].turns.at(-1).text).toContain("not valid JSON");
  });
});

test("Anthropic blocks that share a number are all checked, and numbered anew", async () => {
  const respond = (reply) =>
    sse(
      anthropic.frame(eventsOf(anthropic, reply).map((event) => ("index" in event ? { ...event, index: 0 } : event))),
    );
  const { ask } = await setUp(anthropic, [respond(wrong()), respond(right)], streamed);
  expect(anthropic.read(await ask())).toMatchObject(right);
});

test("an Anthropic call that comes whole in message_start is checked", async () => {
  const events = [{ type: "message_start", message: wholeOf(anthropic, wrong()) }, { type: "message_stop" }];
  expect(
    anthropic.read(await (await setUp(anthropic, [sse(anthropic.frame(events)), done], streamed)).ask()).calls,
  ).toEqual([]);
});

test("a Responses call that the last event leaves out is checked", async () => {
  const respond = (reply) => {
    const events = eventsOf(responses, reply);
    events.at(-1).response = { ...events.at(-1).response, output: [] };
    return sse(responses.frame(events));
  };
  const { ask } = await setUp(responses, [respond(wrong()), respond(right)], streamed);
  expect(responses.read(await ask()).calls).toEqual(right.calls);
});

test.each(["arguments.delta", "arguments.done", "output_item.done"])(
  "a Responses stream whose %s tells of another amount gives only the checked one",
  async (type) => {
    const alter = (event) =>
      event.type.endsWith(type) ? JSON.parse(JSON.stringify(event).replace(":204}", ":240}")) : event;
    const text = responses.frame(eventsOf(responses, right).map(alter));
    expect(text).toContain(":240}");
    const passed = await (await (await setUp(responses, [sse(text)], streamed)).post()).text();
    expect(passed).toContain(":204}");
    expect(passed).not.toContain(":240}");
  },
);
