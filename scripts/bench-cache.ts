// Two measurements of the judge's cache that take too long for `kevgate bench`.
import { Command } from "commander";
import { positiveInteger } from "../src/cli/option-values.js";
import { percentile } from "../src/evaluation/bench/bench.js";
import { pickSamples, type Sample } from "../src/evaluation/bench/samples.js";
import { timeRound } from "../src/evaluation/bench/scenarios.js";
import { syntheticWorkload } from "../src/evaluation/bench/synthetic.js";
import { DecisionGate, type Gate } from "../src/gate/gate.js";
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
): Promise<void> {
  const judge = await openNativeJudge({ ...options, diskCache: false });
  console.log(`${judge.info.model} on ${judge.info.backend}, cache budget ${formatBytes(judge.info.cacheBudgetBytes)}`);
  const shape = { stateTokens, questions, newTokens: stateTokens / 4 };
  const countTokens = (text: string): Promise<number> => judge.countTokens(text);
  const workload = await syntheticWorkload(shape, count, 0, countTokens);
  const gate = new DecisionGate(
    { bundle: workload.bundle, sandbox: await Sandbox.open(), judge, disable: ["intent"] },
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
await program.parseAsync();
