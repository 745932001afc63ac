import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { readYaml } from "../../src/bundle/yaml.js";
import { readText } from "../../src/read-text.js";
import {
  call,
  exampleBundle,
  exchange,
  openGate,
  propose,
  repoPath,
  scratchFile,
  scratchFolder,
  scriptedJudge,
} from "../gate/fixtures.js";

const OUTCOMES = {
  "a file of 4 GB": /^refused: .*larger than 32 MiB/,
  "a deep file": /^refused: .*128 levels/,
  "a file of many values": /^refused: .*250000 values/,
  "a long line": /^refused: .*more than 64 MiB/,
  "a deep line": /^refused: .*128 levels/,
  "a line of many values": /^refused: .*4000000 values/,
  "a long record": /^refused: .*more than 64 MiB/,
  "a deep record": /^refused: .*128 levels/,
  "a record of many values": /^refused: .*4000000 values/,
  "many messages": /^refused: .*at most 100000 messages/,
  "long messages": /^refused: .*33554432 characters/,
  "a result of many values": /^error: .*exceed 8 MB/,
  "many calls": /^refused: .*at most 512 calls/,
  "long arguments": /^flag: .*2097152 characters/,
  "deep arguments": /^flag: .*128 levels/,
  "circular arguments": /^refused: .*cannot be written as JSON/,
  "many tools": /^refused: .*at most 4096 tool/,
  "a deep schema": /^refused: .*128 levels/,
  "a circular schema": /^refused: .*cannot be written as JSON/,
  "a policy of 4 GB": /^refused: .*larger than 2 MiB/s,
  "a policy of 4 GB beside the bundle": /^refused: .*larger than 2 MiB/,
  "deep YAML": /^refused: .*128 levels/s,
  "YAML of many tokens": /^refused: .*250000 tokens/s,
  "many aliases": /^refused: .*5000 aliases/s,
  "aliases that double": /^refused: .*aliases stand for more than/s,
  "aliases of a long text": /^refused: .*aliases stand for more than/s,
  "a circular alias": /^refused: .*inside its own anchor/s,
  "many questions": /^refused: .*questions: .*1000/s,
};

test("input far past each limit is refused within a heap of 192 MB and 30 s of CPU", async () => {
  const node = [process.execPath, "--max-old-space-size=192", repoPath("test/reliability/oversized.mjs")];
  const capped = ["-c", 'ulimit -t 30 && exec "$@"', "sh", ...node, scratchFolder(), exampleBundle];
  const { stdout } = await promisify(execFile)("sh", capped);
  expect(JSON.parse(stdout)).toEqual(
    Object.fromEntries(Object.entries(OUTCOMES).map(([name, outcome]) => [name, expect.stringMatching(outcome)])),
  );
});

test("input at a limit is read", async () => {
  const nested = (depth) => `${"[".repeat(depth)}1${"]".repeat(depth)}`;
  expect([128, 130].map((depth) => readYaml(nested(depth)).problems.length)).toEqual([0, 1]);
  expect(readYaml(`- &a {b: 1}\n${"- *a\n".repeat(500)}`).value).toEqual(Array(501).fill({ b: 1 }));
  expect(await readText(scratchFile("abc"), 3)).toBe("abc");
  await expect(readText(scratchFile("abcd"), 3)).rejects.toThrow("larger than");
  const gate = await openGate({ bundle: undefined, roles: { read: ["look"] } });
  const proposal = propose(call("note", `{"a":${nested(127)}}`), ...Array(511).fill(call("look", {})));
  expect((await gate.check({ messages: [], proposal })).outcome).toBe("pass");
});

test("with ten times the messages, result size or calls, the judge reads at most about ten times as much", async () => {
  const charactersRead = async ({ exchanges = 3, size = 200, calls = 10 }) => {
    const judge = scriptedJudge();
    const gate = await openGate({ bundle: undefined, judge });
    const messages = Array(exchanges)
      .fill(exchange("look", {}, "x".repeat(size)))
      .flat();
    await gate.check({ messages, proposal: propose(...Array(calls).fill(call("note", {}))) });
    return judge.asked.map(({ state }) => state).join("").length;
  };
  const usual = await charactersRead({});
  for (const larger of [{ exchanges: 30 }, { size: 2000 }, { calls: 100 }]) {
    const growth = (await charactersRead(larger)) / usual;
    expect([growth > 2, growth < 10.1]).toEqual([true, true]);
  }
});
