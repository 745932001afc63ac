import { openModel } from "../gate/open-model.js";
import type { Judge } from "../judge/judge.js";
import type { NativeJudgeOptions } from "../judge/options.js";

export function announce<T extends Judge>(judge: T): T {
  console.error(`Judge: ${judge.info?.model} on ${judge.info?.backend}`);
  return judge;
}

/** Loads the model that `--model` names, or the default one, and says what it runs on. */
export async function openJudge(options: NativeJudgeOptions): Promise<Judge> {
  return announce(await openModel(options));
}
