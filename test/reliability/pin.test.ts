import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { beforeAll, expect, test } from "vitest";
import { addBenchCommand } from "../../src/cli/bench-command.js";
import { addCalibrateCommand } from "../../src/cli/calibrate-command.js";
import { addCheckCommand } from "../../src/cli/check-command.js";
import { addReplayCommand } from "../../src/cli/replay-command.js";
import { addTestCommand } from "../../src/cli/test-command.js";
import { replay } from "../../src/evaluation/replay/replay.js";
import { createGate } from "../../src/index.js";
import { kevgate } from "../cli/kevgate.js";
import { editedBundle, exampleBundle, messages, now, openGate, propose, refund, repoPath } from "../gate/fixtures.js";
import { checkOf, serve, until } from "../server/setup.js";

const FILE = repoPath("examples/returns/conversation.json");
const MISPINNED = ["--bundle", exampleBundle, "--bundle-sha256", "0".repeat(64)];
const LENIENT = "\nderive = () => ({ violations: [] });";
const lenientBundle = () => editedBundle({ "tools/refund_order.js": (code) => code + LENIENT });

let pin: string;
beforeAll(async () => {
  const gate = await createGate({ bundle: exampleBundle, judge: false });
  pin = (await gate.check({ messages, proposal: propose(refund(204)), now })).bundleHash;
  await gate.close();
});

test("the hash command prints the hash that verdicts carry", async () => {
  expect(await kevgate("hash", exampleBundle)).toEqual({ status: 0, stdout: `${pin}\n`, stderr: "" });
});

test("a pinned bundle loads, and a changed one is refused with its hash", async () => {
  await openGate({ bundleSha256: `${pin.toUpperCase()}\n` });
  const refusal = new RegExp(`its hash is (?!${pin})[0-9a-f]{64}, and not the pinned "${pin}"`);
  await expect(openGate({ bundle: lenientBundle(), bundleSha256: pin })).rejects.toThrow(refusal);
});

test("an empty pin, as from an unset variable, and a pin with no bundle are refused", async () => {
  await expect(openGate({ bundleSha256: "" })).rejects.toThrow(`its hash is ${pin}`);
  await expect(openGate({ bundle: undefined, bundleSha256: pin })).rejects.toThrow("needs a `bundle`");
});

test.each([
  ["check", FILE],
  ["replay", FILE],
  ["calibrate", FILE],
  ["test"],
  ["bench", "--episodes", FILE, "--random", "tiny"],
])("%s refuses a bundle that differs from its pin", async (...command) => {
  const program = new Command().exitOverride();
  for (const add of [addCheckCommand, addReplayCommand, addCalibrateCommand, addTestCommand, addBenchCommand])
    add(program);
  await expect(program.parseAsync([...command, ...MISPINNED], { from: "user" })).rejects.toThrow(`its hash is ${pin}`);
});

test("a server does not start on a bundle that differs from its pin", async () => {
  const { status, stderr } = await kevgate("serve", "--port=0", ...MISPINNED);
  expect([status, stderr]).toEqual([2, expect.stringContaining(`its hash is ${pin}`)]);
});

test("the bundle that a replay compares with is not held to the pin", async () => {
  const options = { episodes: [FILE], bundle: exampleBundle, bundleSha256: pin, judge: false };
  const { summary } = await replay({ ...options, against: { bundle: lenientBundle() } });
  expect(summary.comparison).toMatchObject({ total: 1, agreed: 0 });
});

test("a server keeps the pinned bundle when the one on disk changes", async () => {
  const bundle = editedBundle({});
  const server = await serve({ gate: { bundle, bundleSha256: pin } });
  appendFileSync(join(bundle, "tools/refund_order.js"), LENIENT);
  await until(() => expect(server.said).toHaveLength(1));
  expect(server.said[0]).toMatch(/^Still serving.*not the pinned/s);
  expect((await server.send("/v1/check", checkOf(240))).json()).toMatchObject({ outcome: "flag", bundleHash: pin });
  expect((await server.send("/healthz")).json().bundle.stale).toBe(true);
});
