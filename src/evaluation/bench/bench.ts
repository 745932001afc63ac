import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { DecisionGate, type Gate } from "../../gate/gate.js";
import { clearRenderedResults } from "../../gate/state/render.js";
import type { Judge } from "../../judge/judge.js";
import type { NativeJudge } from "../../judge/loaded-judge.js";
import { Sandbox } from "../../sandbox/sandbox.js";
import { sum } from "../../sum.js";
import { percentile } from "../statistics.js";
import { pickSamples, type Sample, type Shape, type Workload } from "./samples.js";
import { prepareRound, type Round, type Scenario, timeRound } from "./scenarios.js";
import { syntheticWorkload } from "./synthetic.js";

export interface BenchPlan {
  shapes: readonly Shape[];
  scenarios: readonly Scenario[];
  /** The numbers of conversations in the `concurrent` scenario, whose checks are ongoing ones. */
  concurrency: readonly number[];
  /** The least number of checks in each row. */
  runs: number;
  /** By default, synthetic conversations. */
  workload?: Workload;
  peer?: Judge;
  onProgress?(message: string): void;
}

export interface Timing {
  p50Ms: number;
  p95Ms: number;
  checksPerSecond: number;
}

/** Its shape is the mean over its checks. */
export interface BenchRow extends Shape, Timing {
  model: string;
  backend: string;
  threads: number;
  scenario: Scenario;
  concurrency: number;
  checks: number;
  /** Of the tokens that went through the model. */
  tokensPerSecond: number;
  /** The median time per check in which llama.cpp had to wait for rendering, tokenizing, the sandbox or scheduling. */
  overheadMs: number;
  /** The longest that the event loop was held up, to within 5 ms. */
  longestStallMs: number;
  peakMemoryBytes: number;
  /** How far the GPU's free memory has fallen since before the model was loaded. */
  gpuMemoryBytes?: number;
  /** `speedup` is the peer's time over ours. */
  peer?: Timing & { speedup: number; largestDifference: number };
}

const WARM_UP = {
  state: "Warming up. ".repeat(30),
  questions: { ready: { type: "noul", instructions: "Ready?" } },
} as const;
const STALL_SAMPLE_MS = 5;
const MEMORY_SAMPLE_MS = 100;

/** Times `gate.check` on a judge and, turn about, on the peer. */
export async function bench(judge: NativeJudge, plan: BenchPlan): Promise<BenchRow[]> {
  const cases = plan.scenarios.flatMap((scenario) =>
    (scenario === "concurrent" ? plan.concurrency : [1]).map((size) => ({
      scenario,
      size,
      rounds: Math.ceil(plan.runs / size),
    })),
  );
  const needed = sum(cases.map(({ size, rounds }) => size * rounds));
  const countTokens = (text: string): Promise<number> => judge.countTokens(text);
  const sandbox = await Sandbox.open();
  const rows: BenchRow[] = [];
  try {
    await plan.peer?.ask(WARM_UP);
    await judge.ask(WARM_UP);
    for (const [index, shape] of plan.shapes.entries()) {
      const workload = plan.workload ?? (await syntheticWorkload(shape, needed, index * 100_003, countTokens));
      const samples = await pickSamples(workload, shape, needed, countTokens);
      const gateOn = (judge: Judge): Gate =>
        new DecisionGate({ bundle: workload.bundle, sandbox, judge, disable: ["intent"] });
      const contenders = {
        judge,
        ours: gateOn(judge),
        theirs: plan.peer && { timed: gateOn(plan.peer), preparing: gateOn(readingAhead(plan.peer)) },
      };
      for (const { scenario, size, rounds } of cases) {
        plan.onProgress?.(
          `Timing ${scenario} checks: ${plan.workload ? "the recorded writes nearest to" : "about"} ${shape.stateTokens} tokens, ${shape.questions} questions, ${size} at once`,
        );
        const dealt = Array.from({ length: rounds }, () => samples.splice(0, size));
        rows.push(await measure(contenders, scenario, dealt));
      }
    }
  } finally {
    await sandbox.close();
  }
  return rows;
}

/** A server has no read-ahead, but a request about the same text gives its cache the same chance. */
function readingAhead(peer: Judge): Judge {
  return {
    ask: (request) => peer.ask(request),
    prefetch: async (state) => void (await peer.ask({ ...WARM_UP, state })),
  };
}

async function measure(
  { judge, ours, theirs }: { judge: NativeJudge; ours: Gate; theirs: { timed: Gate; preparing: Gate } | undefined },
  scenario: Scenario,
  dealt: readonly Sample[][],
): Promise<BenchRow> {
  const rounds = { ours: [] as Round[], theirs: [] as Round[] };
  const work = { tokens: 0, overheadsMs: [] as number[], peakMemoryBytes: 0 };
  const noteMemory = (): void => {
    work.peakMemoryBytes = Math.max(work.peakMemoryBytes, process.memoryUsage.rss());
  };
  let longestStallMs = 0;
  for (const samples of dealt) {
    clearRenderedResults();
    await judge.clearCache();
    await prepareRound(ours, scenario, samples);
    const sampler = setInterval(noteMemory, MEMORY_SAMPLE_MS);
    const stalls = monitorEventLoopDelay({ resolution: STALL_SAMPLE_MS });
    stalls.enable();
    await setTimeout(2 * STALL_SAMPLE_MS); // it measures from its first sample
    const before = judge.stats; // only now, as the judge tidies its cache during that wait
    const round = await timeRound(ours, samples).finally(() => clearInterval(sampler));
    rounds.ours.push(round);
    stalls.disable();
    longestStallMs = Math.max(longestStallMs, stalls.max / 1e6 - STALL_SAMPLE_MS);
    noteMemory();
    work.tokens += judge.stats.tokensRead - before.tokensRead;
    work.overheadsMs.push((round.elapsedMs - (judge.stats.modelMs - before.modelMs)) / samples.length);
    if (!theirs) continue;
    await prepareRound(theirs.preparing, scenario, samples);
    rounds.theirs.push(await timeRound(theirs.timed, samples));
  }

  const samples = dealt.flat();
  const mean = (key: keyof Shape): number => Math.round(sum(samples.map((sample) => sample[key])) / samples.length);
  const { model, backend, threads } = judge.info;
  return {
    model,
    backend,
    threads,
    scenario,
    concurrency: samples.length / dealt.length,
    checks: samples.length,
    stateTokens: mean("stateTokens"),
    newTokens: { new: mean("stateTokens"), "read-ahead": 0 }[scenario as string] ?? mean("newTokens"),
    questions: mean("questions"),
    ...timingOf(rounds.ours),
    tokensPerSecond: (1000 * work.tokens) / elapsed(rounds.ours),
    overheadMs: percentile(work.overheadsMs, 50),
    longestStallMs,
    peakMemoryBytes: work.peakMemoryBytes,
    peer: theirs && compare(rounds.ours, rounds.theirs),
  };
}

function compare(ours: readonly Round[], theirs: readonly Round[]): BenchRow["peer"] {
  const [a = [], b = []] = [ours, theirs].map((rounds) => rounds.flatMap(({ probabilities }) => probabilities));
  const largestDifference = a.reduce((largest, p, i) => Math.max(largest, Math.abs(p - (b[i] as number))), 0);
  return { ...timingOf(theirs), speedup: elapsed(theirs) / elapsed(ours), largestDifference };
}

function timingOf(rounds: readonly Round[]): Timing {
  const waits = rounds.flatMap(({ waitsMs }) => waitsMs);
  return {
    p50Ms: percentile(waits, 50),
    p95Ms: percentile(waits, 95),
    checksPerSecond: (1000 * waits.length) / elapsed(rounds),
  };
}

const elapsed = (rounds: readonly Round[]): number => sum(rounds.map(({ elapsedMs }) => elapsedMs));
