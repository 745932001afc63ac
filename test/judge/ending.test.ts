import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { appendFileSync, cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { addonFiles } from "../../src/judge/llama/build-files.js";
import { kevShapes } from "../../src/models/kev-shapes.js";
import { run } from "../models/command.js";
import { tinyKev } from "../models/fixtures.js";

const PROGRAM = resolve("test/judge/in-mid-pass.mjs");
const deep = await tinyKev({ shape: { ...kevShapes.tiny, layers: 256 }, type: "Q8_0" });
/** A limit on processor time, which a busy machine does not reach, and a process that finishes its pass does. */
const LIMITED_NODE = ["-c", 'ulimit -t 25; KEVGATE_BACKEND=cpu exec "$0" "$@"', process.execPath];

/** Inside the checkout, where its packages are found. */
function scratch() {
  const folder = mkdtempSync(resolve(".cache/scratch-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("in mid-pass, a worker is terminated, the package is loaded again and the process exits", async () => {
  const copy = scratch();
  for (const path of ["dist", "models/catalogue.json"]) cpSync(path, join(copy, path), { recursive: true });
  cpSync(addonFiles().find(existsSync), join(copy, "kevgate.node"));
  expect(await run("sh", [...LIMITED_NODE, PROGRAM, deep, copy])).toEqual({
    status: 7,
    stdout: "in flight: true\nterminated\nloaded twice: true\nin flight: true\n",
    stderr: "",
  });
});

test("in mid-pass, node --watch restarts the process and Ctrl-C ends it", async () => {
  const entry = join(scratch(), "entry.mjs");
  writeFileSync(entry, `import ${JSON.stringify(PROGRAM)};`);
  const watcher = spawn("sh", [...LIMITED_NODE, "--watch", "--no-warnings", entry, deep], { detached: true });
  let output = "";
  for (const stream of [watcher.stdout, watcher.stderr]) stream.on("data", (text) => (output += text));
  const closed = once(watcher, "close");
  onTestFinished(() => void watcher.kill());

  const pids = [];
  for await (const [line] of on(createInterface(watcher.stdout), "line")) {
    expect(line).not.toMatch(/Failed|Completed|false/);
    const pid = line.match(/in flight: true (\d+)/)?.[1];
    if (pid && pids.push(Number(pid)) === 2) break;
    if (pid) appendFileSync(entry, "\n");
  }
  process.kill(-watcher.pid, "SIGINT"); // as a terminal does, to the whole group
  await closed;
  expect(output).not.toMatch(/error|abort|fault|failed/i);
  expect(() => process.kill(pids[0], 0)).toThrow("ESRCH");
});

test("a judge that is left open does not keep the process alive", async () => {
  const script = `const { openUntriedJudge } = await import("./dist/judge/native-judge.js");
    const judge = await openUntriedJudge({ model: process.argv[1], contextTokens: 256 });
    await judge.ask({ state: "", questions: { a: { type: "noul" } } });`;
  const result = await run(process.execPath, ["--input-type=module", "-e", script, await tinyKev()]);
  expect(result).toEqual({ status: 0, stdout: "", stderr: "" });
});
