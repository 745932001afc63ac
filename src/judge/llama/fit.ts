import { availableParallelism } from "node:os";
import { GgufInsights } from "node-llama-cpp";
import { KevgateError } from "../../errors.js";
import { formatBytes } from "../../models/disk.js";
import { DEFAULT_CONTEXTS, passBytes, ramBytes, sequencesOf } from "./memory.js";
import type { ModelFile } from "./model-kind.js";
import type { Runtime } from "./runtime.js";
import { type Settings, TUNINGS, type Tuning } from "./settings.js";

const MAX_DEFAULT_CACHE_BYTES = 16 * 2 ** 30;

export interface Fit {
  settings: Settings;
  /** The most tokens in a state and one question. */
  contextTokens: number;
  /** An estimate, for weights and context together. */
  bytes: number;
  /** The default budget for saved checkpoints. */
  cacheBytes: number;
}

export interface FitOptions {
  contextTokens?: number;
  threads?: number;
  tuning?: Partial<Tuning>;
}

/** What a model may take: the GPU's free memory, or all the RAM that this process is allowed. */
export async function availableBytes({ llama, backend }: Runtime): Promise<number> {
  return backend === "cpu" ? ramBytes() : (await llama.getVramState()).free;
}

/** Within a container's CPU limit. Threads beyond it would spin on each other's time. */
export function defaultThreads({ llama }: Runtime): number {
  return Math.min(llama.cpuMathCores, availableParallelism());
}

/** The longest context and first tuning that the backend's memory holds. Throws, with the figures, if none does. */
export async function fitModel(name: string, file: ModelFile, runtime: Runtime, options: FitOptions): Promise<Fit> {
  const { llama, backend } = runtime;
  const insights = await GgufInsights.from(file.gguf, llama);
  const available = await availableBytes(runtime);
  const hasOwnMemory = backend !== "cpu" && (await llama.getVramState()).unifiedSize === 0;
  const threads = options.threads ?? defaultThreads(runtime);
  const contexts = options.contextTokens
    ? [options.contextTokens]
    : DEFAULT_CONTEXTS.map((tokens) => Math.min(tokens, file.trainedContext));

  const fits = contexts.flatMap((contextTokens) =>
    TUNINGS[backend].map((preset): Fit => {
      const tuning = { ...preset, ...options.tuning };
      const settings = { ...tuning, threads, cells: contextTokens + tuning.passTokens };
      const bytes = insights.modelSize + contextBytes(insights, settings);
      const spareRam = Math.max(0, ramBytes() - (hasOwnMemory ? 0 : bytes));
      return {
        settings,
        contextTokens,
        bytes,
        cacheBytes: Math.min(Math.floor(spareRam / 4), MAX_DEFAULT_CACHE_BYTES),
      };
    }),
  );
  const fit = fits.find(({ bytes }) => bytes <= available);
  if (fit) return fit;
  const least = fits.at(-1) as Fit;
  throw new KevgateError(
    `${name} does not fit: its weights take ${formatBytes(insights.modelSize)} and a context of ${least.contextTokens} ` +
      `tokens about ${formatBytes(least.bytes - insights.modelSize)}, but ${runtime.description} has ` +
      `${formatBytes(available)}. Choose a smaller model or quantization${hasOwnMemory ? ", or set KEVGATE_BACKEND=cpu" : ""}`,
  );
}

function contextBytes(insights: GgufInsights, settings: Settings): number {
  const { cells, passOutputs, flashAttention } = settings;
  const allSequences = sequencesOf(settings);
  const { cpuRam, gpuVram } = insights.estimateContextResourceRequirements({
    contextSize: Math.ceil(cells / allSequences), // it counts per sequence, and ours share their cells
    sequences: allSequences,
    batchSize: passOutputs, // it counts a row of logits for every token of a batch
    includeGraphOverhead: false,
    flashAttention,
    swaFullCache: true,
    modelGpuLayers: 0,
  });
  return cpuRam + gpuVram + passBytes(insights.embeddingVectorSize ?? 0, settings);
}
