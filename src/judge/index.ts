// `kevgate/judge`. It is apart from `kevgate` because it imports node-llama-cpp, which takes 0.4 s.
export type { NativeJudge, NativeJudgeInfo } from "./loaded-judge.js";
export { openNativeJudge } from "./native-judge.js";
