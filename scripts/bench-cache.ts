// Measurements around the judge's caches that `kevgate bench` does not make.

import { setTimeout } from "node:timers/promises";
import { Command } from "commander";
import { positiveInteger } from "../src/cli/option-values.js";
import { pickSamples, type Sample } from "../src/evaluation/bench/samples.js";
import { timeRound } from "../src/evaluation/bench/scenarios.js";
import { syntheticWorkload } from "../src/evaluation/bench/synthetic.js";
import { percentile } from "../src/evaluation/statistics.js";
import { DecisionGate, type Gate } from "../src/gate/gate.js";
import { clearRenderedResults } from "../src/gate/state/render.js";
import { renderRequest, textsOf } from "../src/judge/format/request.js";
import type { Judge } from "../src/judge/judge.js";
import type { NativeJudge } from "../src/judge/loaded-judge.js";
import { openNativeJudge } from "../src/judge/native-judge.js";
import type { NativeJudgeOptions } from "../src/judge/options.js";
import { formatBytes } from "../src/models/disk.js";
import { Sandbox } from "../src/sandbox/sandbox.js";

type Measure = (gate: Gate, judge: NativeJudge, samples: Sample[]) => Promise<void>;

async function withSamples(
  options: NativeJudgeOptions,
  stateTokens: number,
  questions: number,
  count: number,
  measure: Measure,
  wrap = (judge: NativeJudge): Judge => judge,
): Promise<void> {
  const judge = await openNativeJudge({ ...options, diskCache: false });
  console.log(`${judge.info.model} on ${judge.info.backend}, cache budget ${formatBytes(judge.info.cacheBudgetBytes)}`);
  const shape = { stateTokens, questions, newTokens: stateTokens * 0.4 };
  const countTokens = (text: string): Promise<number> => judge.countTokens(text);
  const workload = await syntheticWorkload(shape, count, 0, countTokens);
  const gate = new DecisionGate(
    { bundle: workload.bundle, sandbox: await Sandbox.open(), judge: wrap(judge), disable: ["intent"] },
    { ownsJudge: true },
  );
  await measure(gate, judge, await pickSamples(workload, shape, count, countTokens)).finally(() => gate.close());
}

/** The same checks after read-ahead: each alone in the cache, then as the least recently used of many. */
const crowded: Measure = async (gate, judge, samples) => {
  const timed = samples.slice(0, 5);
  const waits = { alone: [] as number[], crowded: [] as number[] };
  for (const sample of timed) {
    await judge.clearCache();
    await gate.prefetch(sample);
    waits.alone.push((await timeRound(gate, [sample])).elapsedMs);
  }
  await judge.clearCache();
  for (const sample of samples) await gate.prefetch(sample);
  for (const sample of timed) waits.crowded.push((await timeRound(gate, [sample])).elapsedMs);
  const [alone, among] = [percentile(waits.alone, 50), percentile(waits.crowded, 50)];
  console.log(
    `alone ${alone.toFixed(0)} ms, among ${samples.length} ${among.toFixed(0)} ms: ${(among / alone).toFixed(2)}x`,
  );
  console.log(`cached: ${formatBytes(judge.stats.cacheBytes)}`);
};

/** Every check brings new text, so the cache fills and then evicts for good. */
const soak =
  (checks: number): Measure =>
  async (gate, judge, samples) => {
    let peak = 0;
    for (let done = 0; done <= checks; done++) {
      const sample = samples[done % samples.length] as Sample;
      const messages = sample.messages.toSpliced(done % 8, 0, {
        role: "user",
        content: `My ticket is number ${done}.`,
      });
      await timeRound(gate, [{ ...sample, messages }]);
      peak = Math.max(peak, process.memoryUsage.rss());
      if (done % Math.ceil(checks / 10) > 0) continue;
      console.log(`${done} checks: peak ${formatBytes(peak)} resident, ${formatBytes(judge.stats.cacheBytes)} cached`);
      peak = 0;
    }
  };

/** Tokenizes all that the judge would, and runs no pass. */
function withoutPasses(judge: NativeJudge): Judge {
  const countTokens = (text: string): Promise<number> => judge.countTokens(text);
  return {
    info: judge.info,
    countTokens,
    prefetch: async (state) => void (await countTokens(state)),
    close: () => judge.close(),
    async ask(request) {
      const { state, questions } = renderRequest(request);
      await Promise.all([state, textsOf(questions).join("\n")].map(countTokens));
      return { answers: Object.fromEntries(questions.map(({ id }) => [id, { type: "noul", noul: 0.5 }])) };
    },
  };
}

const overhead: Measure = async (gate, judge, samples) => {
  for (const seen of ["nothing", "earlier", "all"] as const) {
    const [times, stalls]: [number[], number[]] = [[], []];
    for (const sample of samples) {
      clearRenderedResults();
      await judge.clearCache();
      if (seen !== "nothing")
        await gate.prefetch({
          ...sample,
          messages: sample.messages.slice(0, seen === "all" ? undefined : sample.earlier),
        });
      await setTimeout(30);
      let [tick, stall] = [performance.now(), 0];
      const ticker = setInterval(() => {
        [tick, stall] = [performance.now(), Math.max(stall, performance.now() - tick)];
      }, 1);
      times.push((await timeRound(gate, [sample])).elapsedMs);
      await setTimeout(2).finally(() => clearInterval(ticker));
      stalls.push(stall);
    }
    const figures = [percentile(times, 50), percentile(stalls, 50), percentile(stalls, 100)].map((ms) => ms.toFixed(1));
    console.log(
      `${samples[0]?.stateTokens} tokens, ${seen} seen: ${figures[0]} ms; stall ${figures[1]}, at most ${figures[2]}`,
    );
  }
};

const program = new Command("bench-cache");
program
  .command("crowded <model>")
  .description("time a check with 32 conversations of 5,000 tokens cached")
  .action((model: string) => withSamples({ model }, 5000, 14, 32, crowded));
program
  .command("soak <model>")
  .description("follow resident memory over many checks, with a cache budget of 200 MB")
  .option("--checks <n>", "how many", positiveInteger, 10_000)
  .action((model: string, { checks }) => withSamples({ model, cacheBytes: 200e6 }, 600, 3, 50, soak(checks)));
program
  .command("overhead <model>")
  .description("time rendering, tokenizing and the sandbox alone, at 5,000 and 50,000 tokens")
  .action(async (model: string) => {
    for (const tokens of [5000, 50_000])
      await withSamples({ model, contextTokens: 65_536 }, tokens, 14, 31, overhead, withoutPasses);
  });
await program.parseAsync();
