import type { Judge } from "../judge/judge.js";
import type { NativeJudgeOptions } from "../judge/options.js";

/** The native code is loaded only here. */
export async function openModel(options: NativeJudgeOptions): Promise<Judge> {
  const { openNativeJudge } = await import("../judge/native-judge.js");
  return openNativeJudge(options);
}
