import { type JudgeOptions, openJudge as open } from "../gate/open-judge.js";
import type { Judge } from "../judge/judge.js";

export function announce<T extends Judge>(judge: T): T {
  console.error(`Judge: ${judge.info?.model} on ${judge.info?.backend}`);
  return judge;
}

/** Loads the model that `--model` names, or the default one, and says what it runs on. */
export async function openJudge(options: JudgeOptions): Promise<Judge> {
  return announce(await open(options));
}
