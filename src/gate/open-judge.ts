import type { Judge } from "../judge/judge.js";
import type { NativeJudgeOptions } from "../judge/options.js";
import type { RemoteJudgeOptions } from "../judge/remote/options.js";

export type JudgeOptions = NativeJudgeOptions | RemoteJudgeOptions;

/** The native code and the HTTP client are loaded only here. */
export async function openJudge(options: JudgeOptions): Promise<Judge> {
  if ("url" in options) return (await import("../judge/remote/index.js")).remoteJudge(options);
  return (await import("../judge/native-judge.js")).openNativeJudge(options);
}
