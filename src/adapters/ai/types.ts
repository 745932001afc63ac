import type { LanguageModelMiddleware } from "ai";

// The provider package names these types, but it is not the user's own dependency.
export type Model = Parameters<NonNullable<LanguageModelMiddleware["wrapGenerate"]>>[0]["model"];
export type Params = Parameters<Model["doGenerate"]>[0];
export type Generated = Awaited<ReturnType<Model["doGenerate"]>>;
export type Streamed = Awaited<ReturnType<Model["doStream"]>>;

export type Content = Generated["content"][number];
export type StreamPart = Streamed["stream"] extends ReadableStream<infer Part> ? Part : never;
export type FunctionTool = Extract<NonNullable<Params["tools"]>[number], { type: "function" }>;
export type PromptMessage = Params["prompt"][number];
export type AssistantPart = Extract<PromptMessage, { role: "assistant" }>["content"][number];
export type ResultPart = Extract<AssistantPart, { type: "tool-result" }>;
