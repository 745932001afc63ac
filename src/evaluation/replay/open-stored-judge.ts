import { join } from "node:path";
import { isOtherModel } from "../../bundle/calibration.js";
import { askFingerprint } from "../../gate/calibration.js";
import { type JudgeOptions, openJudge } from "../../gate/open-judge.js";
import { isJudge } from "../../gate/options.js";
import type { Judge } from "../../judge/judge.js";
import type { NativeJudgeOptions } from "../../judge/options.js";
import { cacheDir } from "../../models/cache-dir.js";
import { DEFAULT_MODEL } from "../../models/default-model.js";
import { hashFile } from "../../models/file-hash.js";
import { requireUnchanged, stampOf } from "../../models/file-stamp.js";
import { locateModel } from "../../models/store.js";
import { once } from "../../once.js";
import { AnswerStore, keyOf } from "./answer-store.js";
import { StoredJudge } from "./stored-judge.js";

/** The key under which a server's fingerprint is stored, as if it were an answer. */
const FINGERPRINT = "7696456e9bd80a7dc33d776af0ffb069";

export interface StoreOptions {
  /** The folder of stored answers, by default in the cache folder. With `false`, none is read or kept. */
  answers?: string | false;
  /** Deletes the judge's stored answers first, as when a server has a new model behind its old address. */
  forgetAnswers?: boolean;
  /** Hears of a judge when it is opened, which is never for a model whose answers are all stored. */
  onJudge?(judge: Judge): void;
}

async function openStore(identity: unknown, { answers, forgetAnswers }: StoreOptions): Promise<AnswerStore> {
  if (answers === false || identity === undefined) return new AnswerStore();
  const path = join(answers ?? join(cacheDir(), "answers"), `${keyOf(identity)}.jsonl`);
  return AnswerStore.open(path, { forget: forgetAnswers });
}

async function storedModel(choice: NativeJudgeOptions, options: StoreOptions): Promise<StoredJudge> {
  const { name, path, entry } = await locateModel(choice.model ?? DEFAULT_MODEL);
  const stamp = await stampOf(path);
  const sha256 = entry?.sha256 ?? (await hashFile(path));
  const store = await openStore(sha256, options);
  const opened = keyOf([name, choice.contextTokens]);
  let judge: Judge | undefined;
  const close = async (): Promise<void> => judge?.close?.();
  const open = once(async () => {
    judge = await openJudge(choice);
    await requireUnchanged(path, stamp).catch(async (error) => {
      await close();
      throw error;
    });
    options.onJudge?.(judge);
    if (judge.info) store.add({ opened, info: judge.info });
    return judge;
  });
  const info = store.info(opened) ?? (await open()).info;
  return new StoredJudge({ info, sha256, countsTokens: true, open, close }, store);
}

/** Whether a server answers otherwise than when the store was filled, which is then emptied. */
async function forgetIfReplaced(store: AnswerStore, fingerprint: number[] | undefined): Promise<boolean> {
  const before = store.answer(FINGERPRINT, FINGERPRINT);
  const isReplaced = isOtherModel(before, fingerprint);
  if (isReplaced) await store.forget();
  if (fingerprint && (isReplaced || !before))
    store.add({ state: FINGERPRINT, answers: { [FINGERPRINT]: fingerprint }, ms: 0, atOnce: 1 });
  return isReplaced;
}

/** A model is known by its file's hash, and a server by its address. The caller's own judge needs `sha256` to be known. */
export async function openStoredJudge(choice: JudgeOptions | Judge, options: StoreOptions): Promise<StoredJudge> {
  if (isJudge(choice)) {
    const sha256 = await choice.sha256?.();
    const source = { info: choice.info, countsTokens: !!choice.countTokens, open: async () => choice };
    return new StoredJudge({ ...source, sha256 }, await openStore(sha256, options));
  }
  if (!("url" in choice)) return storedModel(choice, options);
  const judge = await openJudge(choice);
  options.onJudge?.(judge);
  const store = await openStore([judge.info?.model, new URL(choice.url).search], options);
  // While the server is down, its stored answers are all that there is of it.
  const fingerprint = await askFingerprint(judge)?.catch(() => store.answer(FINGERPRINT, FINGERPRINT));
  const isReplaced = await forgetIfReplaced(store, fingerprint);
  const { info, close } = judge;
  return new StoredJudge({ info, countsTokens: false, fingerprint, isReplaced, open: async () => judge, close }, store);
}
