// What the proxy adds to a reply, how many checks the server makes in a second, and whether a soak leaves anything.

import { ok, strictEqual } from "node:assert";
import { Command } from "commander";
import pMap from "p-map";
import { listOf, positiveInteger } from "../src/cli/option-values.js";
import { percentile } from "../src/evaluation/statistics.js";
import { soak } from "./bench-server/soak.js";
import { openStage, post, replyOf } from "./bench-server/stage.js";
import { type Check, EXAMPLE_FLAGS, exampleChecks, recordedChecks } from "./bench-server/workload.js";

const WARM_UP = 200;
const WORDS = { role: "assistant", content: "I have looked into that for you, and this is what I found. ".repeat(5) };

const program = new Command()
  .argument("[flags...]", "after --, the flags of kevgate serve (default: the example's bundle, and no judge)")
  .option("--parts <list>", "of overhead, checks and soak", listOf(String), ["overhead", "checks", "soak"])
  .option("--episodes <file>", "recorded episodes in OpenAI's chat format, in place of the example")
  .option("--tools <file>", "their tool definitions")
  .option("--system <file>", "their system prompt")
  .option("--runs <n>", "requests in a timing", positiveInteger, 1500)
  .option("--soak <n>", "requests in the soak", positiveInteger, 10_000)
  .parse();
const options = program.opts();
const stage = await openStage(program.args.length > 0 ? program.args : EXAMPLE_FLAGS);
for (const stream of [false, true]) stage.replies.set(`text ${stream}`, replyOf(WORDS, stream));

const checks: Check[] = [];
const calls = await (options.episodes
  ? recordedChecks(options.episodes, options.tools, options.system)
  : exampleChecks());
for (const candidate of calls) {
  const { status, text } = await post(`${stage.url}/v1/check`, JSON.stringify(candidate));
  // Only those that run derive code, since the others would flatter the figures.
  if (status === 200 && JSON.parse(text).timings.deriveMs > 0) checks.push(candidate);
}
ok(checks.length > 0, "no call runs the bundle's code");
const bodies = checks.map((check) => JSON.stringify(check));
const bytes = bodies.map((body) => Buffer.byteLength(body));
console.log(`${checks.length} writes; a request has ${percentile(bytes, 50)} bytes at the median`);

const rounded = (values: number[], percent: number): number => +percentile(values, percent).toFixed(2);

async function timed(url: string, body: string, headers?: object): Promise<number> {
  const start = performance.now();
  strictEqual((await post(url, body, headers)).status, 200);
  return performance.now() - start;
}

/** Each request goes straight to the provider and then through the proxy, and the difference is taken. */
async function overhead(stream: boolean): Promise<object> {
  const added: number[] = [];
  for (let n = -WARM_UP; n < options.runs; n++) {
    const { messages, tools } = checks.at(n % checks.length) as Check;
    const body = JSON.stringify({ messages, tools, stream });
    const time = (url: string): Promise<number> =>
      timed(`${url}/v1/chat/completions`, body, { "x-reply": `text ${stream}` });
    const direct = await time(stage.direct);
    const proxied = await time(stage.url);
    if (n >= 0) added.push(proxied - direct);
  }
  return { streamed: stream, "added, median ms": rounded(added, 50), "p95 ms": rounded(added, 95) };
}

async function throughput(concurrency: number): Promise<object> {
  const check = (n: number): Promise<number> => timed(`${stage.url}/v1/check`, bodies[n % bodies.length] as string);
  await pMap(Array(WARM_UP).keys(), check, { concurrency });
  const start = performance.now();
  const times = await pMap(Array(options.runs).keys(), check, { concurrency });
  const rate = Math.round((1000 * options.runs) / (performance.now() - start));
  return { clients: concurrency, "checks a second": rate, "median ms": rounded(times, 50) };
}

if (options.parts.includes("overhead")) console.table([await overhead(false), await overhead(true)]);
if (options.parts.includes("checks")) console.table([await throughput(1), await throughput(8)]);
if (options.parts.includes("soak")) console.table(await soak(stage, checks, options.soak));
stage.close();
