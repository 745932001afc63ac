import { join } from "node:path";
import type { z } from "zod";
import { readShape } from "../conversation/shape.js";
import { InputError, KevgateError, messageOf } from "../errors.js";
import { cacheDir } from "../models/cache-dir.js";
import { validatedContextOf } from "../models/catalogue.js";
import { DEFAULT_MODEL } from "../models/default-model.js";
import { hashFile } from "../models/file-hash.js";
import { requireUnchanged, stampOf } from "../models/file-stamp.js";
import { locateModel } from "../models/store.js";
import { fitModel } from "./llama/fit.js";
import { inspectModelFile } from "./llama/model-kind.js";
import { LLAMA_RELEASE, llamaRuntime } from "./llama/runtime.js";
import type { Tuning } from "./llama/settings.js";
import { NativeJudge } from "./loaded-judge.js";
import { type NativeJudgeOptions, nativeJudgeOptions } from "./options.js";
import { Engine } from "./prefill/engine.js";
import { PolicyStore } from "./prefill/policy-store.js";
import { chatReadout } from "./readout/chat.js";
import { KEV_WORD_SPLIT, kevReadout } from "./readout/kev.js";
import { tryOnce } from "./trial.js";

export async function openNativeJudge(given: NativeJudgeOptions = {}): Promise<NativeJudge> {
  const options = parseOptions(given);
  const { path } = await locateModel(options.model);
  const stamp = await stampOf(path);
  await tryOnce(path, await readerOf(stamp), options);
  return openUntriedJudge(options, undefined, stamp);
}

/**
 * A file that llama.cpp does not expect can abort the process that calls this. `tuning` is for trials and tests, and
 * `tried` is the stamp of the file that had the trial.
 */
export async function openUntriedJudge(
  given: NativeJudgeOptions,
  tuning?: Partial<Tuning>,
  tried?: string,
): Promise<NativeJudge> {
  const options = parseOptions(given);
  const { name, path, entry } = await locateModel(options.model);
  const runtime = await llamaRuntime();
  const stamp = tried ?? (await stampOf(path));
  const file = await inspectModelFile(path, runtime.addon);
  const { kind } = file;
  const { settings, contextTokens, ...fit } = await fitModel(name, file, runtime, { ...options, tuning });
  const cacheBytes = options.cacheBytes ?? fit.cacheBytes;
  const reader = `${await readerOf(stamp)} ${settings.flashAttention}`;
  const policies = options.diskCache ? new PolicyStore(join(cacheDir(), "states"), reader) : undefined;

  const refuse = (cause: unknown): never => {
    throw new InputError(`cannot use ${path}: ${messageOf(cause)}`, { cause });
  };
  const wordSplit = kind.readout === "kev" ? KEV_WORD_SPLIT : "";
  await requireUnchanged(path, stamp);
  const model = await runtime.addon.loadModel({ path, wordSplit, vocabularyOnly: false }).catch(refuse);
  try {
    const readout = await (kind.readout === "kev" ? kevReadout(model, kind) : chatReadout(model, kind)).catch(refuse);
    await requireUnchanged(path, stamp);
    const context = await model.createContext({ ...settings, logitTokens: readout.logitTokens }).catch((cause) => {
      throw new KevgateError(`cannot run ${name} on ${runtime.description}: ${messageOf(cause)}`, { cause });
    });
    const info = {
      model: file.hasRandomWeights ? `${name} (random weights)` : name,
      backend: runtime.description,
      validatedContext: kind.readout === "kev" ? validatedContextOf(path) : undefined,
      readout: kind.readout,
      contextTokens,
      threads: settings.threads,
      modelBytes: fit.bytes,
      cacheBudgetBytes: cacheBytes,
    };
    const engine = new Engine(context, settings, { ...options, cacheBytes, policies });
    // Kept, so that a further gate or a new bundle does not wait for gigabytes to be hashed again.
    let hash = entry?.sha256;
    const sha256 = async (): Promise<string> =>
      (hash ??= await hashFile(path).finally(() => requireUnchanged(path, stamp)));
    return new NativeJudge(info, model, readout, engine, sha256);
  } catch (error) {
    await model.close();
    throw error;
  }
}

function parseOptions(given: NativeJudgeOptions): z.output<typeof nativeJudgeOptions> & { model: string } {
  const threads = given.threads ?? (process.env.KEVGATE_THREADS ? Number(process.env.KEVGATE_THREADS) : undefined);
  const options = readShape(nativeJudgeOptions, { ...given, threads }, "judge");
  return { ...options, model: options.model ?? DEFAULT_MODEL };
}

/** Names a file together with the code that reads it. */
async function readerOf(stamp: string): Promise<string> {
  const { description } = await llamaRuntime();
  return [stamp, LLAMA_RELEASE, description].join(" ");
}
