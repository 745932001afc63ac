import { basename, dirname } from "node:path";
import { getLlama, type Llama, LlamaLogLevel } from "node-llama-cpp";
import { KevgateError, messageOf } from "../../errors.js";
import { type Addon, loadAddon } from "./addon.js";
import { sharesAttention } from "./settings.js";

/** The addon passes llama.cpp's structs by value, so any other release could corrupt memory. */
export const LLAMA_RELEASE = "v0.9.0";

const BACKENDS = ["cpu", "cuda", "metal", "vulkan"] as const;
export type Backend = (typeof BACKENDS)[number];

export interface Runtime {
  llama: Llama;
  addon: Addon;
  backend: Backend;
  /** The backend with its devices, for people. */
  description: string;
}

let started: Promise<Runtime> | undefined;

/** One per process: a second `getLlama` would take llama.cpp's log away from the addon. */
export function llamaRuntime(): Promise<Runtime> {
  started ??= start().catch((error) => {
    started = undefined;
    throw error;
  });
  return started;
}

async function start(): Promise<Runtime> {
  const addon = loadAddon();
  const wanted = process.env.KEVGATE_BACKEND || undefined;
  const forced = BACKENDS.find((backend) => backend === wanted);
  if (forced !== wanted) throw new KevgateError(`KEVGATE_BACKEND must be one of ${BACKENDS.join(", ")}`);
  const gpu = forced === "cpu" ? false : forced;
  const llama = await getLlama({ build: "never", gpu, logLevel: LlamaLogLevel.disabled, progressLogs: false }).catch(
    (cause) => {
      const message = `no prebuilt llama.cpp runs here${forced ? ` on ${forced}` : ""} (${messageOf(cause)})`;
      throw new KevgateError(
        `${message}. ${forced ? "Unset KEVGATE_BACKEND" : "Was kevgate installed without its optional dependencies?"}`,
        { cause },
      );
    },
  );
  const { release } = llama.llamaCppRelease;
  if (release !== LLAMA_RELEASE) {
    throw new KevgateError(
      `the addon needs llama.cpp ${LLAMA_RELEASE}, but node-llama-cpp loaded a local build of ${release}. ` +
        "Remove that build with: npx node-llama-cpp source clear",
    );
  }
  addon.bind(loadedLibraries());
  if (sharesAttention(llama.gpu || "cpu")) addon.shareAttention();
  if (!llama.gpu) return { llama, addon, backend: "cpu", description: "cpu" };
  const devices = await llama.getGpuDeviceNames();
  return { llama, addon, backend: llama.gpu, description: `${llama.gpu} (${devices.join(", ")})` };
}

/** node-llama-cpp does not say which of its folders it chose, but the process report lists what is loaded. */
function loadedLibraries(): string[] {
  const report = process.report as NodeJS.ProcessReport & { excludeNetwork?: boolean };
  const { excludeNetwork = false } = report;
  report.excludeNetwork = true; // or it looks up the name of every open socket's peer
  const { sharedObjects } = report.getReport() as { sharedObjects: string[] };
  report.excludeNetwork = excludeNetwork;
  const isLlama = (path: string): boolean => /^(lib)?llama\./.test(basename(path)) && path.includes(LLAMA_RELEASE);
  const library = sharedObjects.findLast(isLlama);
  if (!library) throw new KevgateError(`llama.cpp ${LLAMA_RELEASE} is not among the libraries in this process`);
  return [
    library,
    ...sharedObjects.filter((path) => dirname(path) === dirname(library) && /ggml/.test(basename(path))),
  ];
}
