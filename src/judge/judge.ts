import type { Json, JsonObject } from "./json.js";

export type Question =
  | { type: "noul"; instructions?: Json; criteria?: { false?: Json; true?: Json } | null }
  | { type: "choice"; instructions?: Json; criteria: JsonObject }
  | { type: "score"; instructions?: Json; criteria: readonly Json[] };

/** The body of a `/v1/systemone` request. `noul` is a yes/no question. */
export interface JudgeRequest {
  state: Json;
  questions: Record<string, Question> | ReadonlyMap<string, Question>;
  model?: string;
}

export type Answer =
  | { type: "noul"; noul: number }
  | { type: "choice"; choice: string; confidence: number; probabilities: Record<string, number> }
  | {
      type: "score";
      score: number;
      legend: Record<string, string>;
      probabilities: Record<string, number>;
      confidence: number;
    };

export interface JudgeResponse {
  model?: string;
  answers: Record<string, Answer>;
  usage?: { input_tokens: number; output_tokens: number };
  latency_ms?: number;
}

export interface AskOptions {
  signal?: AbortSignal;
  /**
   * Offsets into a text state, ascending, up to which later requests are likely to repeat it. The first ends the part
   * that all conversations share. They are hints for a cache and never change an answer.
   */
  boundaries?: readonly number[];
  /** The caller reads nothing but the answers, so `usage` need not be counted. */
  answersOnly?: boolean;
}

export const DEFAULT_CONTEXT_TOKENS = 32_768;

export interface JudgeInfo {
  /** The catalogue id, the file's name or the URL. */
  model: string;
  /** What it runs on, for people: "cpu", or "cuda (NVIDIA H100)". */
  backend?: string;
  /** The most tokens in a state and one question. The gate assumes 32,768 where a judge does not say. */
  contextTokens?: number;
  /** The longest state, in tokens, on which the model's authors validated it. */
  validatedContext?: number;
}

/** Gives probabilities for questions about a state. */
export interface Judge {
  readonly info?: JudgeInfo;
  ask(request: JudgeRequest, options?: AskOptions): Promise<JudgeResponse>;
  /** Reads a state that later requests will start with, whenever no request is waiting. */
  prefetch?(state: string, options?: AskOptions): Promise<void>;
  /** Without it, the gate estimates a state's tokens from its bytes. */
  countTokens?(state: string): Promise<number>;
  /** Of the model's file, for the decision log. */
  sha256?(): Promise<string>;
  /** For a server that runs whichever model it was started with: its probabilities for some fixed questions. */
  fingerprint?(signal?: AbortSignal): Promise<number[]>;
  close?(): Promise<void>;
}
