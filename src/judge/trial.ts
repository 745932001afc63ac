import { fork } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError, KevgateError } from "../errors.js";
import { cacheDir } from "../models/cache-dir.js";
import { sha256Of } from "../sha256.js";
import type { NativeJudgeOptions } from "./options.js";

/** The built file, whether this one runs from src/ or dist/. */
const PROGRAM = new URL("../../dist/judge/trial-process.js", import.meta.url);
/** Raise it when the trial covers more, so that files are tried again. */
const TRIAL_VERSION = 2;
const GRACE_MS = 120_000;
/** Of a slow network disk. */
const BYTES_PER_MS = 5000;
const STDERR_CHARACTERS = 2000;

export interface TrialResult {
  /** Why the judge would not open the file. */
  refusal: { message: string; isInput: boolean } | null;
}

/**
 * llama.cpp aborts on hundreds of things that a model file can hold, too many to check for. So a file is first used in
 * a process of its own, and this throws unless that one survives. `reader` names the file and the code that reads it.
 */
export async function tryOnce(path: string, reader: string, options: NativeJudgeOptions): Promise<void> {
  const mark = join(cacheDir(), "tried", sha256Of(`${TRIAL_VERSION} ${reader}`));
  if (existsSync(mark)) return;
  const { refusal } = await runTrial(path, options);
  if (refusal) throw new (refusal.isInput ? InputError : KevgateError)(refusal.message);
  // With a folder that cannot be written, the file is tried at every start.
  await mkdir(dirname(mark), { recursive: true })
    .then(() => writeFile(mark, ""))
    .catch(() => {});
}

async function runTrial(path: string, options: NativeJudgeOptions): Promise<TrialResult> {
  const timeout = Math.round(GRACE_MS + (await stat(path)).size / BYTES_PER_MS);
  const child = fork(PROGRAM, [JSON.stringify(options)], {
    execArgv: [],
    // Or an abort would start a debugger.
    env: { ...process.env, GGML_NO_BACKTRACE: "1" },
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    timeout,
    killSignal: "SIGKILL",
  });
  let result: TrialResult | undefined;
  let stderr = "";
  // Under `node --watch`, Node sends messages of its own.
  child.on("message", (message: { trial?: TrialResult }) => {
    result ??= message.trial;
  });
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-STDERR_CHARACTERS);
  });
  const [status, signal] = await once(child, "close");
  if (result && status === 0) return result;

  const trial = `a trial of ${path} in another process`;
  if (child.killed) throw new KevgateError(`${trial} did not end within ${Math.round(timeout / 1000)} s`);
  if (signal === "SIGKILL") throw new KevgateError(`${trial} was killed, perhaps for want of memory`);
  if (signal === "SIGINT" || signal === "SIGTERM") throw new KevgateError(`${trial} was interrupted`);
  const lastWords = stderr.match(/(?<=\.(?:c|cpp|h|cu|m):\d+: ).*|.*(?:error|what\(\)).*/i)?.[0].trim();
  throw new InputError(
    `${trial} crashed (${[signal ?? `status ${status}`, lastWords].filter(Boolean).join(": ")}). ` +
      "The file is damaged, or llama.cpp cannot run it on this backend",
  );
}
