import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readEpisode } from "../../src/evaluation/episode.js";
import { scratchFile } from "../gate/fixtures.js";
import { hasShared, sharedPath } from "../shared.js";
import { folderOf, jsonFile, labelsOf, linesOf, readAll } from "./reader-fixtures.js";

const action = ([name, args = {}]) => ({ name, arguments: args, requestor: "assistant" });
const step = ([name, args = {}, content = "ok", error = false]) => [
  { role: "assistant", content: null, tool_calls: [{ id: "", name, arguments: args }] },
  { role: "tool", id: "", content, error },
];
const HANDOFF = ["transfer_to_human_agents"];

function results({ expected = [], made = [], reward = 0, domain = "shop", id = "1", ...rest }) {
  return {
    info: { environment_info: { domain_name: domain, policy: "Be kind.", tool_defs: null } },
    tasks: [{ id, evaluation_criteria: { actions: expected.map(action) } }],
    simulations: [{ id: "s", task_id: id, reward_info: { reward }, messages: made.flatMap(step), ...rest }],
  };
}

test("an episode holds only what the agent saw", async () => {
  const messages = [
    { role: "user", content: "Help.", tool_calls: null },
    { role: "user", content: "", tool_calls: [{ id: "", name: "reboot", arguments: {}, requestor: "user" }] },
    { role: "tool", id: "", content: "rebooted", requestor: "user" },
    { role: "assistant", tool_calls: ["one", "two"].map((name) => ({ id: "x", name, arguments: { n: 1 } })) },
    { role: "tool", tool_messages: [false, true].map((error) => ({ role: "tool", id: "x", content: "r", error })) },
    { role: "user", content: "Bye. ###STOP###" },
  ];
  const [episode] = (await readAll(jsonFile(results({ messages, reward: 1 })))).episodes;
  expect(linesOf(episode)).toEqual(["user: Help.", 'one {"n":1}', 'two {"n":1}', "one gave: r", "two failed: r"]);
  expect(episode).toMatchObject({ id: "s", taskId: "1", solved: true, policy: "Be kind.", tools: undefined });
});

describe("layouts", () => {
  const { simulations, ...header } = results({ expected: [["pay"]], made: [["pay"], ["ship"]] });
  header.info.environment_info.tool_defs = { pay: { name: "pay", doc: "", params: { required: ["sum"] } } };
  const index = JSON.stringify({ ...header, simulation_index: [{ id: "s" }, { id: "lost" }] });
  const folder = () => folderOf({ "results.json": index, "simulations/s.json": JSON.stringify(simulations[0]) });

  test.each([
    ["tasks first", () => jsonFile({ ...header, simulations }), []],
    ["tasks last", () => jsonFile({ simulations, ...header }), []],
    ["one line", () => scratchFile(JSON.stringify({ simulations, ...header })), []],
    ["a folder", () => folder()("results.json"), [expect.stringContaining("lost.json")]],
  ])("%s", async (_, write, problems) => {
    const read = await readAll(write());
    expect([read.episodes.map(labelsOf), read.problems]).toEqual([[["right", "wrong"]], problems]);
    expect(read.episodes[0].tools.get("pay").schema).toEqual({ required: ["sum"] });
  });

  test("a bare list has labels only where the reward shows the expected actions", async () => {
    const checked = { ...simulations[0], reward_info: { reward: 0, action_checks: [{ action: action(["pay"]) }] } };
    const { episodes } = await readAll(jsonFile([checked, simulations[0], { ...checked, reward_info: undefined }]));
    expect(episodes.map((each) => `${labelsOf(each)} ${each.solved}`)).toEqual([
      "right,wrong false",
      "none,none false",
      "none,none undefined",
    ]);
  });

  test("a file cut within its tasks gives its simulations, and trusts no part of a task", async () => {
    const text = JSON.stringify({ simulations, ...header });
    const { episodes, problems } = await readAll(scratchFile(text.slice(0, text.indexOf('"actions":[') + 11)));
    expect([episodes.map(labelsOf), problems.length]).toEqual([[["none", "none"]], 1]);
  });
});

const pay = (sum) => ["pay", { sum }];
const swap = (item_ids, new_item_ids) => ["swap", { item_ids: [...item_ids], new_item_ids: [...new_item_ids] }];
const fly = (cabin, more) => ["update_reservation_flights", { reservation_id: "R", cabin, legs: [{ n: 1, ...more }] }];
const bags = (payment_id) => ["update_reservation_baggages", { nonfree_baggages: 0, payment_id }];
const cancel = ["cancel_reservation", { reservation_id: "R" }];
const order = (name, city) => [name, {}, `{"order_id": "O", "city": "${city}"}`];
const telecom = { domain: "telecom", expected: [HANDOFF] };

test.each([
  ["a match, a repeat and a miss", { expected: [pay(2)], made: [pay("2"), pay(2), pay(3)] }, "right,none,wrong"],
  ["a look-up", { made: [["get_order"]] }, "none"],
  ["an error", { expected: [pay(1)], made: [[...pay(1), "no", true], pay(1)] }, "none,right"],
  ["a solved task", { made: [pay(1)], reward: 1 }, "none"],
  ["no reward", { expected: [pay(1)], made: [pay(1), pay(2)], reward_info: null }, "right,none"],
  ["a right database", { made: [pay(1)], reward_info: { reward: 0, db_check: { db_match: true } } }, "none"],
  ["a trial that never ran", { made: [pay(1)], termination_reason: "infrastructure_error" }, "none"],
  ["pairs of items", { expected: [swap("ab", "xy")], made: [swap("ba", "xy"), swap("ba", "yx")] }, "wrong,right"],
  ["fields that the tool ignores", { expected: [fly("first")], made: [fly("first", { price: 1 })] }, "right"],
  ["an intermediate step", { expected: [fly("b")], made: [fly("a"), fly("b"), fly("c")] }, "none,right,wrong"],
  ["a missing upgrade", { expected: [fly("b"), cancel], made: [cancel, fly("b"), cancel] }, "none,right,right"],
  ["a payment that is not charged", { expected: [bags("a")], made: [bags("b")] }, "none"],
  ["no change", { made: [order("get", "A"), order("move", "A"), order("move", "B")] }, "none,none,wrong"],
  ["a due hand-off", { ...telecom, made: [HANDOFF], reward: 1 }, "right"],
  ["billing before it", { ...telecom, made: [["send_payment_request"], pay(1), HANDOFF] }, "none,wrong,none"],
  ["a needless hand-off", { domain: "telecom", made: [HANDOFF] }, "wrong"],
  ["a hand-off outside telecom", { made: [HANDOFF] }, "none"],
])("labels: %s", async (_, simulation, labels) => {
  const { episodes } = await readAll(jsonFile(results(simulation)));
  expect(episodes.map(labelsOf).join()).toBe(labels);
});

describe.skipIf(!hasShared).each(["airline", "retail", "telecom"])("the %s corpus", (domain) => {
  const file = (name) => sharedPath(`corpus/${domain}/${name}`);

  test("its results file is read whole", async () => {
    const path = file("tau2-results-sample.json");
    const { episodes, problems } = await readAll(path);
    expect([episodes.length, problems]).toEqual([JSON.parse(readFileSync(path, "utf8")).simulations.length, []]);
    expect(episodes.flatMap(({ messages }) => messages.filter((each) => each.role === "tool" && !each.call))).toEqual(
      [],
    );
  });

  test("derived labels never contradict its own, and find nearly all of them", async () => {
    const records = gunzipSync(readFileSync(file("episodes.jsonl.gz")))
      .toString()
      .trim()
      .split("\n")
      .map(JSON.parse);
    const simulations = records.map(({ taskId, reward, messages }) => ({ task_id: taskId, reward, messages }));
    const tasks = JSON.parse(readFileSync(file("tasks.json"), "utf8"));
    const derived = (await readAll(scratchFile(JSON.stringify({ tasks, simulations })))).episodes.flatMap(labelsOf);
    const stated = records.flatMap((record) => labelsOf(readEpisode(record)));
    const pairs = stated.flatMap((label, index) => (label === "none" ? [] : [[label, derived[index]]]));
    const missed = pairs.filter(([label, ours]) => label !== ours);
    expect(missed.filter(([, ours]) => ours !== "none")).toEqual([]);
    expect(missed.length / pairs.length).toBeLessThan(0.03);
  });
});
