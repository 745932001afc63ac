export interface LlmRequest {
  prompt: string;
  /** The answer's JSON Schema, which the prompt states too. */
  schema: Record<string, unknown>;
  signal?: AbortSignal | undefined;
}

export interface LlmAnswer {
  text: string;
  inputTokens?: number;
  outputTokens?: number;
}

/** The language model that writes a bundle. */
export interface Llm {
  readonly model: string;
  complete(request: LlmRequest): Promise<LlmAnswer>;
}

export interface LlmOptions {
  /** `openai` is any server with Chat Completions: vLLM, Ollama, llama-server. The default. */
  api?: "openai" | "anthropic";
  /** The base URL, as that provider's SDK takes it. Only `anthropic` has a default. */
  url?: string;
  model: string;
  apiKey?: string;
}
