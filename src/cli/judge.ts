import { openModel } from "../gate/open-model.js";
import type { Judge } from "../judge/judge.js";

/** Loads the model that `--model` names, or the default one, and says what it runs on. */
export async function openJudge(model: string | undefined): Promise<Judge> {
  const judge = await openModel(model);
  console.error(`Judge: ${judge.info?.model} on ${judge.info?.backend}`);
  return judge;
}
