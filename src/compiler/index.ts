export { type TestOptions, type TestReport, testBundle } from "./cases/test-bundle.js";
export { type CompileResult, compile, type FinishedCompile, type PendingCompile } from "./compile.js";
export type { Llm, LlmAnswer, LlmOptions, LlmRequest } from "./llm/llm.js";
export type { CompileOptions } from "./options.js";
