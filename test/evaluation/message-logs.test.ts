import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readEpisode } from "../../src/evaluation/episode.js";
import { scratchFile } from "../gate/fixtures.js";
import { jsonFile, jsonLines, labelsOf, linesOf, readAll } from "./reader-fixtures.js";

const ask = { role: "user", content: "Refund it." };
const calling = (id) => ({ role: "assistant", tool_calls: [{ id, function: { name: "refund", arguments: "{}" } }] });
const result = (id) => ({ role: "tool", tool_call_id: id, content: "ok" });
const system = { role: "system", content: "Be kind." };
const chat = [system, ask, calling("a"), result("a"), { role: "assistant", content: "Done." }];
const anthropic = [
  ask,
  { role: "assistant", content: [{ type: "tool_use", id: "a", name: "refund", input: {} }] },
  { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: "ok" }] },
  { type: "message", role: "assistant", content: [{ type: "text", text: "Done." }] },
];
const items = [
  ask,
  { type: "function_call", call_id: "a", name: "refund", arguments: "{}" },
  { type: "function_call_output", call_id: "a", output: "ok" },
  { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] },
];
const LINES = ["system: Be kind.", "user: Refund it.", "refund {}", "refund gave: ok", "agent: Done."];
const pair = (messages) => ({
  request: { messages: messages.slice(0, -1) },
  response: { choices: [{ message: messages.at(-1) }] },
});
const { request, response } = pair(chat);

test.each([
  ["chat messages", chat],
  ["Anthropic's", { system: [{ type: "text", text: "Be kind." }], messages: anthropic }],
  ["Responses items", [system, ...items]],
  ["a chat exchange", { request, response }],
  ["bodies as text", { request_body: JSON.stringify(request), response: { body: JSON.stringify(response) } }],
  ["messages beside a response", { ...request, response }],
  ["a whole conversation beside its answer", { messages: chat, response: "Done." }],
  ["a Messages exchange", { request: { system: "Be kind.", messages: anthropic.slice(0, 3) }, response: anthropic[3] }],
  ["a Responses exchange", { instructions: "Be kind.", input: items.slice(0, 3), output: items.slice(3) }],
])("%s: the same conversation", async (_, record) => {
  const { episodes, problems } = await readAll(jsonFile(record));
  expect({ lines: episodes.map(linesOf), problems }).toEqual({ lines: [LINES], problems: [] });
});

test("a gateway's log gives each conversation once, whatever the order and the system prompts", async () => {
  const other = [ask, calling("b"), result("b"), calling("c")];
  const log = [pair([ask, calling("a")]), pair(other.slice(0, 2)), pair(chat), pair(other), pair([ask, calling("d")])];
  for (const order of [log, log.toReversed()]) {
    const { episodes } = await readAll(scratchFile(jsonLines(order)));
    const ids = episodes.map(({ messages }) => messages.flatMap(({ calls = [] }) => calls.map(({ id }) => id)).join());
    expect(ids.sort()).toEqual(["a", "b,c", "d"]);
  }
});

describe("a gateway's log counts each call once", () => {
  const counted = async (...files) => {
    const { episodes } = await readAll(...files.map((log) => scratchFile(jsonLines(log))));
    const isCounted = (episode) => (_, index) => !episode.countedElsewhere.has(index);
    const messages = episodes.flatMap((episode) => episode.messages.filter(isCounted(episode)));
    return messages.flatMap(({ calls = [] }) => calls).length;
  };
  const IDS = { random: (n) => `call_${"aB3".repeat(7)}${n}`, serial: (n) => `call_${n}`, empty: () => "" };
  const stepsOf = (ids) => ids.flatMap((id) => [calling(id), result(id)]);
  const logOf = (ids, window) =>
    ids.map((id, n) => pair([ask, ...stepsOf(ids.slice(Math.max(0, n - window), n)), calling(id)]));
  const idsOf = (count, idOf) => Array.from({ length: count }, (_, n) => idOf(n));

  test("however the history is trimmed, and the log ordered and cut into files", async () => {
    const small = fc.integer({ min: 1, max: 7 });
    const idKinds = fc.constantFrom(...Object.values(IDS));
    const holds = fc.property(
      small,
      small,
      small,
      idKinds,
      fc.boolean(),
      async (calls, window, cut, idOf, isNewestFirst) => {
        const log = logOf(idsOf(calls, idOf), window);
        if (isNewestFirst) log.reverse();
        expect(await counted(log.slice(0, cut), log.slice(cut))).toBe(calls);
      },
    );
    await fc.assert(holds, { seed: 1, numRuns: 60 });
  });

  test.each(Object.keys(IDS))("when a request with %s ids is sent again", async (kind) => {
    const ids = idsOf(4, IDS[kind]);
    const again = pair([ask, ...stepsOf(ids.slice(0, 2)), calling(`${ids[3]}b`)]);
    expect(await counted([...logOf(ids.slice(0, 3), 9), again])).toBe(4);
  });

  test("when it begins late, or has every line twice", async () => {
    const log = logOf(idsOf(6, IDS.random), 3);
    expect([await counted(log.slice(3)), await counted(log, log)]).toEqual([6, 6]);
  });

  test("when it has only each conversation's last request, and those are alike", async () => {
    const last = logOf(idsOf(3, IDS.serial), 9).at(-1);
    expect(await counted([last, last])).toBe(6);
    expect(await counted([logOf(idsOf(3, IDS.empty), 9).at(-1)])).toBe(3);
  });
});

test("a file that is named twice is read once", async () => {
  const file = jsonFile(chat);
  expect((await readAll(file, file.replace("/input", "/./input"))).episodes).toHaveLength(1);
});

test("an exchange has its request's tools and its response's time", () => {
  const tools = [{ name: "refund", input_schema: {} }];
  const episode = readEpisode({ request: { ...request, tools }, response: { ...response, created: 86_400 } });
  expect([[...episode.tools.keys()], episode.now.ms]).toEqual([["refund"], 86_400_000]);
});

test.each([
  [{ request, response: "data: {}" }, /:1: response: expected a whole/],
  [{ request: { input: "Yes.", previous_response_id: "r" }, response: { output: [] } }, /:1: the provider holds/],
  [{ temperature: 1 }, /:1: expected a list of messages/],
  [{ version: 99, findings: [] }, /:1: record.version/],
])("%j is reported", async (record, problem) => {
  const read = await readAll(scratchFile(jsonLines([record])));
  expect(read).toEqual({ episodes: [], problems: [expect.stringMatching(problem)] });
});

test("an episode's identity and outcome", () => {
  const episode = readEpisode({ id: 7, taskId: 0, reward: 0.5, policy: "Be kind.", messages: [] });
  expect(episode).toMatchObject({ id: "7", taskId: "0", solved: false, policy: "Be kind." });
  expect(readEpisode({ reward: "1.0", messages: [] }).solved).toBe(true);
  expect(() => readEpisode({ reward: "good", messages: [] })).toThrow("reward: expected a number");
});

test("empty and repeated ids become unique, and keep their labels and results", () => {
  const messages = ["", "a", "a", "call_1"].flatMap((id) => [calling(id), result(id)]);
  const label = (toolCallId, label) => ({ toolCallId, label });
  const episode = readEpisode({ messages, writeLabels: [label("a", "wrong"), label("a", "right")] });
  expect(new Set(episode.messages.flatMap(({ call }) => call?.id || [])).size).toBe(4);
  expect(labelsOf(episode)).toEqual(["none", "wrong", "right", "none"]);
  expect(() => readEpisode({ messages, writeLabels: [label("a", "wrong")] })).toThrow('2 calls have the id "a"');
  expect(() => readEpisode({ messages, writeLabels: [label("b", "wrong")] })).toThrow("no call has that id");
  const both = [label("call_1", "wrong"), label("call_1", "right")];
  expect(() => readEpisode({ messages, writeLabels: both })).toThrow("both right and wrong");
});

test("the last message keeps a repeated id", () => {
  expect(readEpisode([calling("a"), result("a"), calling("a")]).messages[2].calls[0].id).toBe("a");
});

test("a line of the decision log is an episode without messages", async () => {
  const logged = { version: 1, id: "d", now: "1970-01-01T00:00:01Z", findings: [], evidence: [] };
  const { episodes } = await readAll(scratchFile(jsonLines([logged])));
  expect(episodes).toMatchObject([{ id: "d", logged, messages: [], now: { ms: 1000 } }]);
});
