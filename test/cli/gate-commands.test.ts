import { describe, expect, test } from "vitest";
import {
  call,
  conversation,
  editedBundle,
  exampleBundle,
  messages,
  now,
  propose,
  refund,
  repoPath,
  scratchFile,
} from "../gate/fixtures.js";
import { hasShared, sharedPath } from "../shared.js";
import { kevgate } from "./kevgate.js";

const CODE_ONLY = ["--bundle", exampleBundle, "--no-judge"];
const WRONG = repoPath("examples/returns/conversation.json");
const failingBundle = () => editedBundle({ "tools/refund_order.js": "function derive() { for (;;); }" });

describe("check", () => {
  test("a flag is status 1, with its policy line", async () => {
    const { status, stdout } = await kevgate("check", WRONG, ...CODE_ONLY);
    expect(status).toBe(1);
    expect(stdout).toMatch(/^FLAG.*not \$240.*policy line 7: For an item/s);
  });

  test("a pass is status 0, and --now comes before the file's time", async () => {
    const file = scratchFile({ now: "2031-01-01", messages: [...messages, propose(refund(204))] });
    const { status, stdout } = await kevgate("check", file, ...CODE_ONLY, "--now", now, "--json");
    expect([status, JSON.parse(stdout).outcome]).toEqual([0, "pass"]);
  });

  test("failed derive code is status 3", async () => {
    const { status, stdout } = await kevgate("check", WRONG, "--bundle", failingBundle(), "--no-judge");
    expect([status, stdout]).toEqual([3, expect.stringContaining("step limit")]);
  });

  test("the agent's text cannot steer the terminal", async () => {
    const file = scratchFile([propose(call("refund_order", { order_id: "\x1b[2J\nPASS" }))]);
    expect((await kevgate("check", file, ...CODE_ONLY)).stdout).toContain("Look up  [2J PASS with");
  });
});

test.each([
  ["a missing file argument", () => ["check"], "missing required argument"],
  ["two judges", () => ["check", WRONG, ...CODE_ONLY, "--model", "kev-4b"], "cannot be used with"],
  ["a bad limit", () => ["replay", WRONG, ...CODE_ONLY, "--limit", "0"], "whole number"],
  ["a bad time", () => ["check", WRONG, ...CODE_ONLY, "--now", "noon"], "expected an ISO time"],
  ["bad tools", () => ["check", WRONG, ...CODE_ONLY, "--tools", scratchFile([{}], "t.json")], "t.json: tools[0].name"],
  ["no proposal", () => ["check", scratchFile(messages), ...CODE_ONLY], "must be the assistant's proposal"],
  ["bad JSON, before the model", () => ["check", scratchFile("{"), "--bundle", exampleBundle], "not valid JSON"],
  ["no episodes, before the model", () => ["replay", scratchFile("{}"), "--bundle", exampleBundle], "found no episode"],
  [
    "a broken bundle",
    () => ["check", WRONG, "--bundle", editedBundle({ "policy.md": null })],
    "policy.md: the file is missing",
  ],
  ["no model on disk", () => ["check", WRONG, "--bundle", exampleBundle], "kevgate models pull"],
])("%s is status 2, with no stack", async (_, args, reason) => {
  const { status, stdout, stderr } = await kevgate(...args());
  expect([status, stdout, stderr]).toEqual([2, "", expect.stringContaining(reason)]);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test("help is status 0", async () => {
  expect(await kevgate("replay", "--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("--limit") });
});

describe("replay", () => {
  const counts = (given) => {
    const cell = ([flagged, total] = [0, 0]) => ({ total, flagged });
    return Object.fromEntries(["right", "wrong", "rejected", "unlabelled"].map((label) => [label, cell(given[label])]));
  };

  test("counts calls by label, and reports what it cannot read", async () => {
    const bundle = editedBundle({ "bundle.yaml": (text) => `${text}  handoff: [transfer]\n` });
    const proposal = propose(refund(204, "a"), call("refund_order", { order_id: "X" }, "b"), call("transfer", {}, "c"));
    const episodes = [
      {
        now,
        messages: [...messages, proposal, { role: "tool", tool_call_id: "b", content: "Error: no such order" }],
        writeLabels: [{ toolCallId: "a", label: "right" }],
        transferLabels: [{ toolCallId: "c", label: "wrong" }],
      },
      { messages: [{ role: "robot" }] },
      { ...conversation, writeLabels: [{ toolCallId: "call_2", label: "wrong" }] },
      conversation,
      conversation,
    ];
    const file = scratchFile(episodes.map((episode) => JSON.stringify(episode)).join("\n"), "runs.jsonl");
    const { status, stdout, stderr } = await kevgate(
      "replay",
      file,
      "--bundle",
      bundle,
      "--no-judge",
      "--json",
      "--limit",
      "3",
    );
    expect(JSON.parse(stdout)).toMatchObject({
      episodes: 3,
      unreadable: 1,
      errors: 0,
      writes: counts({ right: [0, 1], wrong: [1, 1], rejected: [1, 1], unlabelled: [1, 1] }),
      handoffs: counts({ wrong: [0, 1] }),
      notes: [expect.stringContaining("Hand-offs were counted, but not checked")],
    });
    expect(stderr).toMatch(/runs\.jsonl:2: messages\[0\]\.role.*3\/3 episodes/s);
    expect(status).toBe(2);
  });

  test("an error counts as a flag, is reported, and is status 3", async () => {
    const file = scratchFile(conversation.messages);
    const { status, stdout, stderr } = await kevgate("replay", file, "--bundle", failingBundle(), "--no-judge");
    expect(stdout).toMatch(/Could not check: 1.*Whole gate +1\/1.*today's clock/s);
    expect([status, stderr]).toEqual([
      3,
      expect.stringContaining("messages[5]: The derive code of refund_order failed"),
    ]);
  });

  test.skipIf(!hasShared)(
    "the airline corpus has no error, and one result with or without policy, tools and time",
    async () => {
      const corpus = (file) => sharedPath(`corpus/airline/${file}`);
      const command = [
        "replay",
        corpus("episodes.jsonl.gz"),
        "--bundle",
        repoPath("bundles/airline"),
        "--no-judge",
        "--json",
      ];
      const given = [
        "--policy",
        corpus("policy.md"),
        "--tools",
        corpus("tools.json"),
        "--now",
        "2024-05-15T15:00:00-05:00",
      ];
      const [bare, full] = await Promise.all([kevgate(...command), kevgate(...command, ...given)]);
      expect([bare.status, full.status, JSON.parse(full.stdout).rates]).toEqual([0, 0, JSON.parse(bare.stdout).rates]);
      const { writes, ...report } = JSON.parse(full.stdout);
      expect(report).toMatchObject({
        episodes: 327,
        unreadable: 0,
        errors: 0,
        handoffs: { unlabelled: { total: 550 } },
      });
      expect(Object.values(writes).map(({ total }) => total)).toEqual([100, 100, 63, 121]);
      expect(writes.right.flagged).toBeLessThanOrEqual(5);
      expect(writes.wrong.flagged).toBeGreaterThanOrEqual(50);
    },
  );
});
