import type { Judge } from "../judge/judge.js";

/** Opens a model, or the default one. The native code is loaded only here. */
export async function openModel(model: string | undefined): Promise<Judge> {
  const { openNativeJudge } = await import("../judge/native-judge.js");
  const { DEFAULT_MODEL } = await import("../models/catalogue.js");
  return openNativeJudge({ model: model ?? DEFAULT_MODEL });
}
