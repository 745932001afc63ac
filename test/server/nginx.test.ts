import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { openNativeJudge } from "../../src/judge/native-judge.js";
import { returnsDesk } from "../adapters/driver.js";
import { chat } from "../adapters/fetch-chat-driver.js";
import { exampleBundle, messages, now, repoPath, scratchFolder } from "../gate/fixtures.js";
import { tinyKev } from "../models/fixtures.js";
import { clerk, formats, right, startProvider } from "./provider.js";
import { checkOf, metric, recordsIn, send, serve, spawnServer, start, until } from "./setup.js";

const hasNginx = spawnSync("nginx", ["-v"]).status === 0;
const hostOf = ({ url }) => new URL(url).host;
const range = (length) => [...Array(length).keys()];

async function openProvider(model) {
  const provider = await startProvider(model);
  onTestFinished(() => provider.close());
  return provider;
}

/** The shipped configuration, with other ports and files. */
async function balance(replicas) {
  const folder = scratchFolder();
  const free = await startProvider();
  free.close();
  const config = readFileSync(repoPath("deploy/nginx.conf"), "utf8")
    .replace("127.0.0.1:8787", hostOf(replicas[0]))
    .replace("127.0.0.1:8788", hostOf(replicas[1]))
    .replace("127.0.0.1:8080", hostOf(free))
    .replace("/tmp/kevgate-nginx.pid", join(folder, "pid"))
    .replace("/dev/stdout", join(folder, "access.log"));
  writeFileSync(join(folder, "nginx.conf"), config);
  const shared = readFileSync(repoPath("deploy/nginx-kevgate.conf"), "utf8");
  writeFileSync(join(folder, "nginx-kevgate.conf"), shared.replaceAll("/tmp/kevgate-nginx-temp", folder));
  const nginx = spawn("nginx", ["-e", "stderr", "-c", join(folder, "nginx.conf"), "-g", "master_process off;"]);
  const exited = once(nginx, "close");
  onTestFinished(() => nginx.kill() && exited);
  let stderr = "";
  nginx.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  await until(() => send(free.url, "/healthz"));
  return { url: free.url, logs: () => stderr + readFileSync(join(folder, "access.log")) };
}

/** The returns desk, for customer number `n`. */
function deskOf(n, length = returnsDesk.history.length) {
  const [first, ...rest] = returnsDesk.history;
  return {
    ...returnsDesk,
    history: [{ ...first, text: `I am "customer" ${n}. ${first.text}` }, ...rest].slice(0, length),
  };
}

describe.skipIf(!hasNginx)("behind nginx", () => {
  test("a conversation stays on one replica, in every format, and conversations spread", async () => {
    const replicas = [await openProvider(), await openProvider()];
    const { url } = await balance(replicas);
    async function replicaFor(body, headers) {
      for (const { seen } of replicas) seen.length = 0;
      await send(url, "/any", body, { headers });
      return replicas.findIndex(({ seen }) => seen.length > 0);
    }
    const reversed = (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    const growing = (n) => {
      const requests = formats.flatMap((format) => [1, 3, 5].map((length) => format.request(deskOf(n, length))));
      const { text } = deskOf(n).history[0];
      const parts = [
        { type: "image", source: { data: "A".repeat(1e6) } },
        { type: "text", text, cache_control: {} },
      ];
      return [
        ...requests,
        JSON.stringify(requests[2], reversed, 1),
        { instructions: 'Mind {"role":"user"} and \\', input: text },
        { messages: [{ content: parts, role: "user" }] },
      ];
    };
    const kinds = [
      growing,
      (n) => ["", "Agent: Yes\n"].map((more) => ({ state: `=== Policy ===\nUser: "I am ${n}"\n${more}` })),
      (n) => ["a", "b"].map((id) => ({ state: { order: [n] }, questions: { [id]: {} } })),
    ];
    for (const bodiesOf of kinds) {
      const used = new Set();
      for (const n of range(24)) {
        const reached = new Set();
        for (const body of bodiesOf(n)) reached.add(await replicaFor(body));
        expect(reached.size).toBe(1);
        used.add(...reached);
      }
      expect([...used].sort()).toEqual([0, 1]);
    }
    const named = new Set();
    for (const n of range(24)) named.add(await replicaFor(growing(n)[0], { "x-kevgate-conversation": "one" }));
    expect(named.size).toBe(1);
  });

  test("two replicas find as much in their caches as one does", async () => {
    const model = await tinyKev();
    const open = async () => serve({ judge: await openNativeJudge({ model, diskCache: false }) });
    const [single, ...pair] = [await open(), await open(), await open()];
    const checkFor = (n, turn) => {
      const more = range(turn).map((k) => ({ role: "user", content: `And another thing, number ${k}.` }));
      return { ...checkOf(204), messages: [{ role: "user", content: `${n} is my number.` }, ...messages, ...more] };
    };
    const hits = async (servers) => {
      const counts = await Promise.all(servers.map(({ url }) => metric(url, "kevgate_cache_hit_tokens_total")));
      return counts.reduce((sum, count) => sum + count);
    };
    /** Each replica reads the policy once for itself, so the count starts after the first turns. */
    async function hitsOfLaterTurns(url, servers) {
      for (const n of range(6)) await send(url, "/v1/check", checkFor(n, 0));
      const before = await hits(servers);
      for (const n of range(6)) expect((await send(url, "/v1/check", checkFor(n, 1))).status).toBe(200);
      return (await hits(servers)) - before;
    }
    const { url } = await balance(pair);
    const [alone, together] = await Promise.all([hitsOfLaterTurns(single.url, [single]), hitsOfLaterTurns(url, pair)]);
    expect(alone).toBeGreaterThan(6 * JSON.stringify(messages).length);
    expect(together).toBe(alone);
  });

  test("killing a replica mid-run loses no verdict and lets no write through", async () => {
    const count = 40;
    let waiting = 0;
    let onKilled;
    const killed = new Promise((resolve) => {
      onKilled = resolve;
    });
    // Half wait for their first reply. The others have had a write discarded, and their headers may have gone out.
    const provider = await openProvider(async (seen) => {
      const isRevision = seen.turns.at(-1).role === "tool";
      if (isRevision === "x-stainless-timeout" in seen.headers) waiting++;
      else return clerk(seen);
      return killed.then(() => clerk(seen));
    });
    const log = join(scratchFolder(), "log.jsonl");
    const flags = ["--no-judge", "--bundle", exampleBundle, "--now", now, "--log", log, "--upstream", provider.url];
    const env = { KEVGATE_API_KEY: "own-key" };
    const replicas = await Promise.all([spawnServer(flags, env), spawnServer(flags, env)]);
    const { url, logs } = await balance(replicas);

    const ask = (n) => {
      const format = formats[n % 3];
      const isImpatient = n < count / 2;
      const body = { ...format.request(deskOf(n)), stream: n % 2 === 1 };
      const headers = isImpatient ? { "x-stainless-timeout": "0" } : {};
      const sendOnce = () => send(url, `/key/own-key${format.path}`, body, { headers });
      // After the headers, it is for the client to repeat a request.
      return isImpatient ? sendOnce().catch(sendOnce) : sendOnce();
    };
    const asking = Promise.all(range(count).map(ask));
    await until(() => expect(waiting).toBe(count));
    replicas[0].child.kill("SIGKILL");
    onKilled(await replicas[0].exited);
    const answers = await asking;
    const passed = recordsIn(log).flatMap(({ id, action }) => (action === "passed" ? [id] : []));
    expect(answers.map((answer) => answer.headers["x-kevgate-decision-id"]).sort()).toEqual(passed.sort());
    for (const { text } of answers)
      expect(text.match(/call_(right|wrong)/g)).toSatisfy((ids) => ids.every((id) => id === right.calls[0].id));
    expect(provider.seen.length).toBeGreaterThan(2 * count);
    expect(logs()).toContain("502, 200");
    expect(logs()).not.toContain("own-key");
  });

  test("a replica that is loading is passed over, and a web page's name reaches the other", async () => {
    let fail;
    const loading = await start({ judge: new Promise((_, reject) => (fail = reject)) });
    onTestFinished(() => fail(new Error("never loaded")) ?? loading.close());
    const { url } = await balance([loading, await serve()]);
    for (const n of range(12)) {
      const body = { ...checkOf(240), messages: chat.request(deskOf(n)).messages };
      expect((await send(url, "/v1/check", body)).json().outcome).toBe("flag");
    }
    expect((await send(url, "/v1/check", checkOf(204), { headers: { host: "rebound.example" } })).status).toBe(403);
  });
});
