import { strictEqual } from "node:assert";
import { once } from "node:events";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import pMap from "p-map";
import pTimeout from "p-timeout";
import { post, replyOf, type Stage } from "./stage.js";
import type { Check } from "./workload.js";

const ROUNDS = 5;
const HANGING_MS = 30_000;

async function leaveMidBody(url: string): Promise<void> {
  const headers = { "content-type": "application/json", "content-length": 100_000 };
  const outgoing = request(url, { method: "POST", headers, agent: false }).on("error", () => {});
  await new Promise((resolve) => outgoing.write(" ".repeat(50_000), resolve));
  await sleep(2);
  await once(outgoing.destroy(), "close").catch(() => {});
}

/** Sends well-formed, malformed and abandoned requests. Throws for a wrong status, or an answer that does not come. */
export async function soak({ url, replies, measure }: Stage, checks: Check[], requests: number): Promise<object[]> {
  const [check, chat] = [`${url}/v1/check`, `${url}/v1/chat/completions`];
  const expect = async (status: number, ...args: Parameters<typeof post>): Promise<void> =>
    strictEqual((await post(...args)).status, status);
  const leave = (target: string, body: string, reply: string, n: number): Promise<unknown> =>
    post(target, body, { "x-reply": reply, "x-stainless-timeout": "0" }, AbortSignal.timeout(1 + (n % 60))).catch(
      (error) => strictEqual(error.name, "TimeoutError"),
    );

  function send(n: number): Promise<unknown> {
    const place = n % checks.length;
    const { proposal, ...conversation } = checks[place] as Check;
    const stream = n % 2 === 0;
    const [body, asking] = [JSON.stringify(checks[place]), JSON.stringify({ ...conversation, stream })];
    const write = `write ${place} ${stream}`;
    replies.set(write, replyOf(proposal, stream));
    const kinds = [
      () => expect(200, check, body),
      () => expect(200, check, gzipSync(body), { "content-encoding": "gzip" }),
      () => expect(200, chat, asking, { "x-reply": `text ${stream}` }),
      () => expect(200, chat, asking, { "x-reply": write }),
      () => expect(429, chat, asking, { "x-reply": "limited" }),
      () => expect(502, chat, asking, { "x-reply": "cut" }),
      () => expect(422, check, body.slice(0, -1 - (n % 500))),
      () => expect(400, chat, asking, { "content-encoding": "gzip" }),
      () => expect(422, chat, "[".repeat(10_000)),
      () => leave(chat, asking, "never", n),
      () => leave(chat, asking, write, n),
      () => leave(check, body, "", n),
      () => leaveMidBody(stream ? chat : check),
    ];
    return pTimeout<unknown>((kinds[n % kinds.length] as () => Promise<unknown>)(), { milliseconds: HANGING_MS });
  }

  const rows: object[] = [];
  const each = Math.ceil(requests / ROUNDS);
  for (let sent = 0; sent < requests; sent += each) {
    await pMap(Array(each).keys(), (n) => send(sent + n), { concurrency: 32 });
    const read = await measure();
    rows.push({
      requests: sent + each,
      "heap, MB": +(read("nodejs_heap_size_used_bytes") / 1e6).toFixed(1),
      "resident, MB": Math.round(read("process_resident_memory_bytes") / 1e6),
      "still in hand": read("kevgate_queue_depth") + read("kevgate_proxied_requests"),
    });
  }
  return rows;
}
