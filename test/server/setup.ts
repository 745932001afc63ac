import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";
import { openJudge } from "../../src/gate/open-judge.js";
import { startServer } from "../../src/server/server.js";
import { returnsDesk } from "../adapters/driver.js";
import { exampleBundle, messages, now, propose, refund, repoPath, scratchFolder } from "../gate/fixtures.js";

export const until = (condition) => vi.waitFor(condition, { timeout: 60_000, interval: 10 });
export const checkOf = (amount) => ({ messages, proposal: propose(refund(amount)) });
export const requestOf = (format, extra = {}) => ({ ...format.request(returnsDesk), ...extra });
export const recordsIn = (log) => readFileSync(log, "utf8").split("\n").filter(Boolean).map(JSON.parse);

/** Sends the path and the headers as they are given, which `fetch` would not. */
export async function send(url, path, body, { method = body === undefined ? "GET" : "POST", headers, signal } = {}) {
  const type = body === undefined ? {} : { "content-type": "application/json" };
  const outgoing = request(url, { path, method, signal, agent: false, headers: { ...type, ...headers } });
  outgoing.on("error", () => {});
  outgoing.end(typeof body === "object" && !Buffer.isBuffer(body) ? JSON.stringify(body) : body);
  const [response] = await once(outgoing, "response");
  const content = await text(response);
  return { status: response.statusCode, headers: response.headers, text: content, json: () => JSON.parse(content) };
}

/** The value of a series, such as `kevgate_ready`. */
export async function metric(url, series) {
  const line = (await send(url, "/metrics")).text.split("\n").find((each) => each.startsWith(`${series} `));
  return line && Number(line.slice(series.length));
}

/** A server in this process, which the caller closes. `judge` stands in for a model, and may be a promise. */
export async function start({ gate, judge, ...options } = {}) {
  const said = [];
  const server = await startServer({
    host: "127.0.0.1",
    port: 0,
    now,
    gate: { bundle: exampleBundle, judge: judge ? {} : false, ...gate },
    openJudge: judge ? async () => judge : openJudge,
    say: (message) => said.push(message),
    ...options,
  });
  return { ...server, said, send: (...args) => send(server.url, ...args) };
}

/** A ready server for one test. */
export async function serve(options) {
  const server = await start(options);
  onTestFinished(() => server.close());
  await server.ready;
  return server;
}

/** A judge that finds nothing, once `release` is called. */
export function heldJudge() {
  const judge = { signals: [], info: { model: "held" } };
  const released = new Promise((resolve) => {
    judge.release = resolve;
  });
  judge.ask = async ({ questions }, { signal }) => {
    judge.signals.push(signal);
    await Promise.race([released, ...(signal ? [once(signal, "abort")] : [])]);
    return { answers: Object.fromEntries(Object.keys(questions).map((id) => [id, { type: "noul", noul: 0.5 }])) };
  };
  return judge;
}

/** `kevgate serve` in a process of its own, for one test. */
export async function spawnServer(args, env = {}) {
  const child = spawn(process.execPath, [repoPath("dist/cli/main.js"), "serve", "--port=0", "--json", ...args], {
    env: { ...process.env, KEVGATE_CACHE: scratchFolder(), ...env },
  });
  const server = { child, stderr: "", exited: once(child, "close") };
  child.stderr.on("data", (chunk) => {
    server.stderr += chunk;
  });
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await server.exited;
  });
  const [line] = await Promise.race([once(child.stdout, "data"), server.exited]);
  if (!Buffer.isBuffer(line)) throw new Error(`exit status ${line}: ${server.stderr}`);
  return Object.assign(server, JSON.parse(line));
}
