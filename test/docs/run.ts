import "./loopback-only.mjs";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { expect, onTestFinished, vi } from "vitest";
import { now, repoPath } from "../gate/fixtures.js";
import { send } from "../server/setup.js";

function spawnShell(project, text) {
  // A server gets a free port for its default one, and the day of the example's conversation.
  project.write(
    "bin/kevgate",
    `#!/usr/bin/env bash
[ "$1" = serve ] && set -- serve --port ${project.ports[8787]} --now ${now} "\${@:2}"
exec node "${project.copy.folder}/bin/kevgate.js" "$@"`,
  );
  chmodSync(project.path("bin/kevgate"), 0o755);
  const log = randomUUID();
  const script = `exec >${log}.out 2>${log}.err 3>${log}.failed
set -uo pipefail
trap 'echo "$? $BASH_COMMAND" >&3' ERR
npx() { "${repoPath("node_modules/.bin")}/$@"; }
${project.localise(text)}`;
  const env = {
    ...process.env,
    PATH: `${project.path("bin")}:${process.env.PATH}`,
    NODE_OPTIONS: `--import ${new URL("loopback-only.mjs", import.meta.url)}`,
  };
  const shell = spawn("bash", ["-c", script], { cwd: project.path(""), env, detached: true });
  const exited = once(shell, "exit");
  onTestFinished(async () => {
    if (shell.exitCode !== null) return;
    process.kill(-shell.pid, "SIGKILL");
    await exited;
  });
  return { shell, exited, logged: (kind) => (project.has(`${log}.${kind}`) ? project.read(`${log}.${kind}`) : "") };
}

/** Runs a block in bash and gives its stdout. `failing` has "STATUS COMMAND" for each command that is meant to fail. */
export async function sh(project, text, failing = []) {
  const { exited, logged } = spawnShell(project, `${text}\nexit 0`);
  const [status] = await exited;
  const failed = logged("failed").split("\n").filter(Boolean);
  expect([status, failed], logged("out") + logged("err")).toEqual([0, failing]);
  return logged("out");
}

/** Runs a block that serves on the manual's `ports` until the test ends, and gives the first one's URL. */
export async function serving(project, text, ports = [8787]) {
  const { shell, logged } = spawnShell(project, `${text}\nwait`);
  const urls = ports.map((port) => `http://127.0.0.1:${project.ports[port]}`);
  const isOver = () => shell.exitCode !== null || logged("failed");
  const isReady = async (url) => (await send(url, "/healthz").catch(() => ({}))).status === 200;
  for (const url of urls)
    await vi.waitUntil(async () => (await isReady(url)) || isOver(), { timeout: 60_000, interval: 250 });
  expect([shell.exitCode, logged("failed")], logged("err")).toEqual([null, ""]);
  return urls[0];
}

/** Runs a snippet as a module of the project, with `given` as its globals, and gives its variables that `names` lists. */
export async function ts(project, text, given = {}, names = "") {
  for (const [name, value] of Object.entries(given)) vi.stubGlobal(name, value);
  vi.setSystemTime(now);
  process.chdir(project.path(""));
  onTestFinished(() => {
    process.chdir(repoPath(""));
    vi.useRealTimers().unstubAllGlobals().restoreAllMocks();
  });
  const file = `${randomUUID()}.ts`;
  project.write(file, `${project.localise(text)}\nexport { ${names} };`);
  const variables = await import(project.path(file));
  for (const value of Object.values(variables)) onTestFinished(async () => void (await value?.close?.()));
  return variables;
}

/** A gate with no judge on the example's bundle, from the same copy of the package as the snippets import. */
export async function codeGate(project, options = {}) {
  const text = 'import { createGate } from "kevgate"; const gate = await createGate(options);';
  return (await ts(project, text, { options: { bundle: "bundle", judge: false, ...options } }, "gate")).gate;
}
