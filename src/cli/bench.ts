import { rmSync } from "node:fs";
import { mkdir, mkdtemp } from "node:fs/promises";
import { cpus, totalmem } from "node:os";
import { join } from "node:path";
import { onExit } from "signal-exit";
import { MAX_TIMEOUT_MS } from "../deadline.js";
import { InputError, KevgateError, messageOf } from "../errors.js";
import { type BenchPlan, type BenchRow, bench } from "../evaluation/bench/bench.js";
import { recordedWorkload } from "../evaluation/bench/recorded.js";
import { corpusOf } from "../evaluation/bench/samples.js";
import { syntheticWorkload } from "../evaluation/bench/synthetic.js";
import { benchCells } from "../evaluation/bench/table.js";
import { DEFAULT_CONTEXT_TOKENS } from "../judge/judge.js";
import { availableBytes } from "../judge/llama/fit.js";
import { llamaRuntime } from "../judge/llama/runtime.js";
import { openNativeJudge } from "../judge/native-judge.js";
import { remoteJudge } from "../judge/remote/index.js";
import { cacheDir } from "../models/cache-dir.js";
import { DEFAULT_MODEL } from "../models/default-model.js";
import { formatBytes } from "../models/disk.js";
import { withProgressBar } from "../models/progress-bar.js";
import { type KevShapeName, randomKevBytes, writeRandomKev } from "../models/random/kev.js";
import { locateModel } from "../models/store.js";
import { writeResult } from "../write-file.js";
import type { BenchFlags } from "./bench-command.js";
import { announce } from "./judge.js";
import { printJson } from "./output.js";
import { prepareOutput } from "./output-file.js";
import { formatTable } from "./table.js";

const FORMAT_VERSION = 1;
/** Enough synthetic text to hold every word of it. */
const VOCABULARY_SHAPE = { stateTokens: 5000, newTokens: 0, questions: 15 };
/** A retry would spoil a timing, and the peer is given as long and as much text as it can take. */
const PEER = { retries: 0, timeoutMs: MAX_TIMEOUT_MS, contextTokens: 262_144 };

export async function runBench(flags: BenchFlags): Promise<void> {
  const { random = [], model: models = random.length > 0 ? [] : [DEFAULT_MODEL] } = flags;
  if (flags.peer && (models.length !== 1 || random.length > 0)) {
    throw new InputError("--peer needs exactly one --model: the file that the peer runs");
  }
  // Whatever can be wrong is found before the first slow step.
  for (const model of models) await locateModel(model);
  if (flags.chart) await prepareOutput(flags.chart, [...models, ...(flags.episodes ?? []), flags.bundle, flags.policy]);
  const plan = await planOf(flags);

  const runtime = await llamaRuntime();
  const results: BenchRow[][] = [];
  const time = async (model: string): Promise<void> => {
    const room = Math.ceil(Math.max(...flags.stateTokens) * 1.25);
    const contextTokens = room > DEFAULT_CONTEXT_TOKENS ? room : undefined;
    const freeBefore = await availableBytes(runtime);
    const judge = announce(await openNativeJudge({ model, contextTokens, threads: flags.threads, diskCache: false }));
    const rows = await bench(judge, plan)
      .then(async (rows) => {
        const gpuMemoryBytes = runtime.backend === "cpu" ? undefined : freeBefore - (await availableBytes(runtime));
        return rows.map((row) => ({ ...row, gpuMemoryBytes }));
      })
      .finally(() => judge.close());
    results.push(rows);
    const title = `${rows[0]?.model} on ${rows[0]?.backend}, ${rows[0]?.threads} threads`;
    (flags.json ? console.error : console.log)(`${title}\n${formatTable(benchCells(rows))}\n`);
  };
  // One model that fails must not cost the others' results.
  const failures: unknown[] = [];
  const keep = (error: unknown): void => void failures.push(error);
  for (const model of models) await time(model).catch(keep);
  for (const shape of random) await withRandomKev(shape, flags.type, plan, time).catch(keep);
  if (results.length === 0) throw failures[0];

  if (flags.json) {
    const machine = { cpu: cpus()[0]?.model, memoryBytes: totalmem(), platform: `${process.platform}-${process.arch}` };
    const workload = plan.workload?.name ?? "synthetic";
    printJson({ version: FORMAT_VERSION, machine, workload, rows: results.flat() });
  }
  if (flags.chart) await writeResult(flags.chart, (await import("../evaluation/bench/chart.js")).benchChart(results));
  if (failures.length > 0) throw new KevgateError(failures.map(messageOf).join("\n"));
}

async function planOf(flags: BenchFlags): Promise<BenchPlan> {
  const { episodes, bundle, scenarios, concurrency, runs } = flags;
  if (episodes ? !bundle : (bundle ?? flags.bundleSha256 ?? flags.policy ?? flags.now))
    throw new InputError("--episodes and --bundle go together, and --bundle-sha256, --policy and --now with them");
  return {
    shapes: flags.stateTokens.flatMap((stateTokens) =>
      flags.questions.map((questions) => ({
        stateTokens,
        questions,
        newTokens: Math.min(flags.newTokens, stateTokens / 2),
      })),
    ),
    scenarios,
    concurrency,
    runs,
    workload: episodes && bundle ? await recordedWorkload({ ...flags, episodes, bundle }) : undefined,
    peer: flags.peer ? remoteJudge({ url: flags.peer, ...PEER }) : undefined,
    onProgress: console.error,
  };
}

/** The file is as large as the real one, so it goes on the cache's disk and is removed again, on Ctrl-C too. */
async function withRandomKev(
  shape: KevShapeName,
  type: BenchFlags["type"],
  { workload }: BenchPlan,
  use: (path: string) => Promise<void>,
): Promise<void> {
  const runtime = await llamaRuntime();
  const [bytes, available] = [randomKevBytes(shape, type), await availableBytes(runtime)];
  if (bytes > available) {
    throw new KevgateError(
      `${shape} does not fit: its weights take ${formatBytes(bytes)}, but ${runtime.description} has ${formatBytes(available)}`,
    );
  }
  await mkdir(cacheDir(), { recursive: true });
  const folder = await mkdtemp(join(cacheDir(), "bench-"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  const cancelRemoval = onExit(remove);
  try {
    const path = join(folder, `kev-${shape}-shape-${type}.gguf`);
    const corpus = await corpusOf(
      workload ?? (await syntheticWorkload(VOCABULARY_SHAPE, 5, 0, async (text) => text.length / 4)),
    );
    await withProgressBar(`Writing random weights for ${shape}`, (onProgress) =>
      writeRandomKev(path, { shape, type, vocabulary: { corpus }, onProgress }),
    );
    await use(path);
  } finally {
    cancelRemoval();
    remove();
  }
}
