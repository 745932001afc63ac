import { basename, dirname } from "node:path";
import { getLlama, type Llama, LlamaLogLevel } from "node-llama-cpp";
import { KevgateError, messageOf } from "../../errors.js";
import { type Addon, loadAddon } from "./addon.js";
import { BACKENDS, type Backend, sharesAttention } from "./settings.js";

/** The addon passes llama.cpp's structs by value, so any other release could corrupt memory. */
export const LLAMA_RELEASE = "v0.9.0";

const NEEDS =
  "It needs kevgate's optional dependencies, installed on this platform, and on Linux glibc 2.34 or later, " +
  "or on a Mac macOS 14 and a Node that is not under Rosetta";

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
  const llama = await openLlama(forcedBackend());
  const { release } = llama.llamaCppRelease;
  if (release !== LLAMA_RELEASE) {
    throw new KevgateError(
      `the addon needs llama.cpp ${LLAMA_RELEASE}, but node-llama-cpp loaded a local build of ${release}. ` +
        "Remove that build with: npx --no-install node-llama-cpp source clear",
    );
  }
  addon.bind(findLibraries(loadedLibraries()));
  if (sharesAttention(llama.gpu || "cpu")) addon.shareAttention();
  if (!llama.gpu) return { llama, addon, backend: "cpu", description: "cpu" };
  const devices = await llama.getGpuDeviceNames();
  return { llama, addon, backend: llama.gpu, description: `${llama.gpu} (${devices.join(", ")})` };
}

function forcedBackend(): Backend | undefined {
  const wanted = process.env.KEVGATE_BACKEND || undefined;
  const forced = BACKENDS.find((backend) => backend === wanted);
  if (forced !== wanted) throw new KevgateError(`KEVGATE_BACKEND must be one of ${BACKENDS.join(", ")}`);
  return forced;
}

async function openLlama(forced?: Backend): Promise<Llama> {
  const gpu = forced === "cpu" ? false : forced;
  // node-llama-cpp tries its binary in a fork, which inherits these flags, and Node runs no file under --input-type.
  const { execArgv } = process;
  if (execArgv.some((flag) => flag.startsWith("--input-type"))) process.execArgv = [];
  try {
    const llama = await getLlama({ build: "never", gpu, logLevel: LlamaLogLevel.disabled, progressLogs: false });
    // It takes a backend of another platform, such as Metal on Linux, to mean any.
    if (forced && llama.gpu !== gpu) throw new Error("this platform has no such backend");
    return llama;
  } catch (cause) {
    const message = `no prebuilt llama.cpp runs here${forced ? ` on ${forced}` : ""} (${messageOf(cause)})`;
    throw new KevgateError(`${message}. ${forced ? "Unset KEVGATE_BACKEND" : NEEDS}`, { cause });
  } finally {
    process.execArgv = execArgv;
  }
}

/** node-llama-cpp does not say which of its folders it chose, but the process report lists what is loaded. */
function loadedLibraries(): string[] {
  const report = process.report as NodeJS.ProcessReport & { excludeNetwork?: boolean };
  const { excludeNetwork = false } = report;
  report.excludeNetwork = true; // or it looks up the name of every open socket's peer
  const { sharedObjects } = report.getReport() as { sharedObjects: string[] };
  report.excludeNetwork = excludeNetwork;
  return sharedObjects;
}

/** libllama, then the ggml libraries beside it, which hold the rest of what the addon calls. */
export function findLibraries(sharedObjects: readonly string[]): string[] {
  const isLlama = (path: string): boolean => /^(lib)?llama\./.test(basename(path)) && path.includes(LLAMA_RELEASE);
  const library = sharedObjects.findLast(isLlama);
  if (!library) throw new KevgateError(`llama.cpp ${LLAMA_RELEASE} is not among the libraries in this process`);
  return [
    library,
    ...sharedObjects.filter((path) => dirname(path) === dirname(library) && /ggml/.test(basename(path))),
  ];
}
