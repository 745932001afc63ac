import { expect, test } from "vitest";
import { readEpisode } from "../../src/evaluation/episode.js";
import { readPythonCalls } from "../../src/evaluation/readers/python-call.js";
import { folderOf, jsonLines, linesOf, readAll } from "./reader-fixtures.js";

function entry(id, reply = "[rm(name='a')]", decoded = undefined) {
  const turn = {
    begin_of_turn_query: [{ role: "user", content: "Remove a." }],
    step_0: [
      { role: "assistant", content: reply },
      { role: "handler_log", model_response_decoded: decoded },
      { role: "tool", content: '{"error": "busy"}' },
    ],
    step_1: [{ role: "assistant", content: "It is busy." }],
  };
  return { id, result: [], inference_log: [[{ role: "state_info", content: {} }], turn] };
}

test.each([
  ["prompt mode", "[rm(name='a')]", undefined],
  ["function-calling mode", [{ rm: '{"name":"a"}' }], undefined],
  ["a model's own syntax", "<call>rm a</call>", ["rm(name='a')"]],
])("reads %s", (_, reply, decoded) => {
  expect(linesOf(readEpisode(entry("t_0", reply, decoded)))).toEqual([
    "user: Remove a.",
    'rm {"name":"a"}',
    'rm failed: {"error": "busy"}',
    "agent: It is busy.",
  ]);
});

test("an entry without a log is refused, since the conversation is not in it", () => {
  expect(() => readEpisode({ id: "t_0", result: [["[rm()]"]] })).toThrow("no multi-turn inference_log");
});

test.each([
  ["f(a=-1.5e3, b=True, c=None, d=1_000)", { a: -1500, b: true, c: null, d: 1000 }],
  [
    String.raw`f(a='it\'s\n\xe9\U0001f600\\n', b=r"\n", c="x" 'y', d='')`,
    { a: "it's\né😀\\n", b: "\\n", c: "xy", d: "" },
  ],
  ["f(a=[1, (2, 3)], b={'k': {'l': []}, 'm': 2},)", { a: [1, [2, 3]], b: { k: { l: [] }, m: 2 } }],
  ["f('p', a=open('x'), b='), c=(')", { 0: "p", a: "open('x')", b: "), c=(" }],
])("Python's %s", (text, args) => {
  expect(readPythonCalls(text)).toEqual([{ name: "f", arguments: args }]);
});

test.each(["f(a=", "Hello there", "[1]", "[f()]\ng()"])("%j is no list of calls", (text) => {
  expect(() => readPythonCalls(text)).toThrow("expected Python calls");
});

const [RESULT, SCORE] = ["result/m/BFCL_v4_t_result.json", "score/m/BFCL_v4_t_score.json"];
const run = (correct_count) =>
  folderOf({
    [RESULT]: jsonLines([entry("t_0"), entry("t_1")]),
    [SCORE]: jsonLines([
      { correct_count, total_count: 2 },
      { ...entry("t_1"), valid: false },
    ]),
  });

test.each([
  [[RESULT], "t_0 true,t_1 false"],
  [[SCORE, RESULT], "t_0 true,t_1 false"],
  [[SCORE], "t_1 false"],
])("%j gives each episode once, with its outcome", async (names, expected) => {
  const { episodes, problems } = await readAll(...names.map(run(1)));
  expect([episodes.map(({ taskId, solved }) => `${taskId} ${solved}`).join(), problems]).toEqual([expected, []]);
});

test("a score file that has lost a failure is reported, and makes nothing solved", async () => {
  const { episodes, problems } = await readAll(run(0)(RESULT));
  expect(episodes.map(({ solved }) => solved)).toEqual([undefined, undefined]);
  expect(problems).toEqual([expect.stringContaining("counts 2 failures and names 1")]);
});
