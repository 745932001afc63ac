import { z } from "zod";
import { MAX_TIMEOUT_MS } from "../../deadline.js";
import { DEFAULT_CONTEXT_TOKENS } from "../judge.js";

export interface RemoteJudgeOptions {
  /** The server's base URL, or the whole route. */
  url: string;
  /** `systemone`, the default, is Kev's `/v1/systemone`. `chat` is OpenAI's chat completions. */
  api?: "systemone" | "chat";
  /** The name by which the server knows the model. `chat` needs it. */
  model?: string;
  /** Sent to `url` as a bearer token. It is never taken from the environment. */
  apiKey?: string;
  /** For one `ask`, with all its questions and retries. By default it grows with the request. */
  timeoutMs?: number;
  /** How often a call is sent again after a connection fault or a status of 408, 429 or 5xx. 2 by default. */
  retries?: number;
  /** The most tokens that the server reads in a state and one question. 32,768 by default. */
  contextTokens?: number;
}

const isWebAddress = (url: string): boolean => /^https?:\/\//i.test(url) && URL.canParse(url);

export const remoteJudgeOptions = z
  .strictObject({
    url: z.string().trim().refine(isWebAddress, "expected a URL that starts with http:// or https://"),
    api: z.enum(["systemone", "chat"]).default("systemone"),
    model: z.string().min(1).optional(),
    apiKey: z
      .string()
      .trim()
      .regex(/^[!-~]+$/, "expected a key of printable ASCII characters, without spaces")
      .optional(),
    timeoutMs: z.int().positive().max(MAX_TIMEOUT_MS).optional(),
    retries: z.int().nonnegative().max(10).default(2),
    contextTokens: z.int().min(256).default(DEFAULT_CONTEXT_TOKENS),
  })
  .refine(({ api, model }) => api !== "chat" || model !== undefined, {
    path: ["model"],
    error: "a chat judge needs the name of a model",
  });
