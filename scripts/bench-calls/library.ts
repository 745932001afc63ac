import assert from "node:assert/strict";
import { join } from "node:path";
import { compile, testBundle } from "../../src/compiler/index.js";
import { calibrate, checkLimits, readEpisodes, replay, score, writeReport } from "../../src/evaluation/index.js";
import { type ChatMessage, createGate, type DecisionRecord, formatVerdict } from "../../src/index.js";
import { openNativeJudge } from "../../src/judge/index.js";
import { judge } from "../fixtures.js";
import { conversation, type Inputs, llm, NOW, policy, tools } from "./inputs.js";
import { type Times, time } from "./timing.js";

async function timeGate({ bundle, size }: Inputs, times: Times): Promise<void> {
  await time(times, "`createGate` and `close`", async () => (await createGate({ bundle, judge, tools })).close());
  let record: DecisionRecord | undefined;
  const gate = await createGate({ bundle, judge, tools, threshold: 0, onDecision: (made) => (record = made) });
  let orders = 0;
  /** Other orders each time, so that no cache helps. */
  const requests = () =>
    Array.from({ length: 21 }, () => {
      const messages = conversation(++orders * size.lookUps, size.lookUps);
      return { proposal: messages.pop() as ChatMessage, messages, now: NOW };
    });
  const [checks, guards, prefetches] = [requests(), requests(), requests()];
  const verdict = await time(times, "`gate.check`", (run) => gate.check(checks[run] as (typeof checks)[0]));
  assert.equal(verdict.outcome, "pass");
  await time(times, "`gate.guard`", (run) => {
    const { proposal, ...request } = guards[run] as (typeof guards)[0];
    return gate.guard(request, () => proposal);
  });
  await time(times, "`gate.prefetch`", (run) => gate.prefetch(prefetches[run] as (typeof prefetches)[0]));
  await time(times, "`gate.redecide`", () => gate.redecide(record as DecisionRecord));
  await time(times, "`formatVerdict`", () => formatVerdict(verdict));
  await gate.close();
}

async function timeEvaluation({ bundle, folder, size, episodes: file }: Inputs, times: Times): Promise<void> {
  const episodes = [file];
  await time(times, "`readEpisodes`", async () => {
    for await (const record of readEpisodes(episodes)) assert("value" in record);
  });
  await time(times, "`replay`, no judge", () => replay({ episodes, bundle, judge: false }));
  const replayed = await time(times, "`replay`", () => replay({ episodes, bundle, judge, keepEpisodes: true }));
  assert.deepEqual([replayed.summary.episodes, replayed.summary.errors], [size.episodes, 0]);
  await time(times, "`checkLimits`", () => checkLimits(replayed.summary, { minCaught: 0.5 }));
  await time(times, "`writeReport`", () => writeReport(join(folder, "report.html"), replayed));
  await time(times, "`calibrate`", () => calibrate({ episodes, bundle, judge, falseFlagRate: 0.02, dryRun: true }));
  await time(times, "`score`", () => score(episodes));
}

export async function timeLibrary(inputs: Inputs, times: Times): Promise<void> {
  const { bundle, folder, episodes, cases, model, request } = inputs;
  await timeGate(inputs, times);
  await timeEvaluation(inputs, times);
  const compiling = { policy, tools, llm, episodes: [episodes], answers: join(folder, "answers") };
  await time(times, "`compile`", (run) => compile({ ...compiling, out: join(folder, `compiled-${run}`) }));
  const report = await time(times, "`testBundle`", () => testBundle({ bundle, files: [cases] }));
  assert.equal(report.failed + report.errors, 0);
  const askOnce = async (): Promise<void> => {
    const native = await openNativeJudge({ model });
    await native.ask(request).finally(() => native.close());
  };
  await askOnce();
  await time(times, "`openNativeJudge`, one `ask` and `close`", askOnce);
}
