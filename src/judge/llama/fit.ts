import { availableParallelism, totalmem } from "node:os";
import { GgufInsights } from "node-llama-cpp";
import { KevgateError } from "../../errors.js";
import { formatBytes } from "../../models/disk.js";
import type { ModelFile } from "./model-kind.js";
import type { Runtime } from "./runtime.js";
import { type Settings, TUNINGS, type Tuning } from "./settings.js";

const DEFAULT_CONTEXTS = [32_768, 16_384, 8_192];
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

/** The longest context and fastest tuning that the backend's memory holds. Throws, with the figures, if none does. */
export async function fitModel(name: string, file: ModelFile, runtime: Runtime, options: FitOptions): Promise<Fit> {
  const { llama, backend } = runtime;
  const insights = await GgufInsights.from(file.gguf, llama);
  const ram = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const vram = backend === "cpu" ? undefined : await llama.getVramState();
  const available = vram?.free ?? ram;
  const threads = options.threads ?? Math.min(llama.cpuMathCores, availableParallelism());
  const contexts = options.contextTokens
    ? [options.contextTokens]
    : DEFAULT_CONTEXTS.map((tokens) => Math.min(tokens, file.trainedContext));

  const fits = contexts.flatMap((contextTokens) =>
    TUNINGS[backend].map((preset): Fit => {
      const tuning = { ...preset, ...options.tuning };
      const settings = { ...tuning, threads, cells: contextTokens + tuning.passTokens };
      const bytes = insights.modelSize + contextBytes(insights, settings);
      const spareRam = vram && vram.unifiedSize === 0 ? ram : ram - bytes;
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
      `${formatBytes(available)}. Choose a smaller model or quantization${vram ? ", or set KEVGATE_BACKEND=cpu" : ""}`,
  );
}

function contextBytes(insights: GgufInsights, { cells, sequences, passTokens, flashAttention }: Settings): number {
  const allSequences = sequences + 2; // the addon keeps two of its own
  const { cpuRam, gpuVram } = insights.estimateContextResourceRequirements({
    contextSize: Math.ceil(cells / allSequences), // it counts per sequence, and ours share their cells
    sequences: allSequences,
    batchSize: passTokens,
    flashAttention,
    swaFullCache: true,
    modelGpuLayers: 0,
  });
  return cpuRam + gpuVram;
}
