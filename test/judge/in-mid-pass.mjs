// The program of ending.test.ts. Its passes would take most of a minute each.
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { isMainThread, parentPort, Worker } from "node:worker_threads";

const [model, secondCopy] = process.argv.slice(2);
const TOKENS = 8000;
const questions = { a: { type: "noul" } };

async function open(contextTokens, root = "../..") {
  const { openUntriedJudge } = await import(`${root}/dist/judge/native-judge.js`);
  return openUntriedJudge({ model, contextTokens, threads: 1, diskCache: false }, { passTokens: contextTokens });
}

async function startPass() {
  const judge = await open(TOKENS);
  judge.ask({ state: "7".repeat(TOKENS - 100), questions }, { boundaries: [0] });
  // The first pass reads up to the boundary, and the second all the rest.
  while (judge.stats.tokensRead === 0) await setTimeout(5);
  await setTimeout(100);
  return () => judge.stats.tokensRead === 1;
}

if (!isMainThread) {
  parentPort.postMessage((await startPass())());
} else if (!secondCopy) {
  console.log(`in flight: ${(await startPass())()} ${process.pid}`);
} else {
  const worker = new Worker(new URL(import.meta.url), { argv: [model] });
  console.log(`in flight: ${await once(worker, "message")}`);
  await worker.terminate();
  console.log("terminated");

  const isInFlight = await startPass();
  process.env.KEVGATE_ADDON = `${secondCopy}/kevgate.node`;
  const { answers } = await (await open(256, secondCopy)).ask({ state: "", questions });
  console.log(`loaded twice: ${answers.a.noul >= 0}\nin flight: ${isInFlight()}`);
  process.exit(7);
}
