import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { errorBody } from "../adapters/wire/failure.js";
import { messagesWire } from "../adapters/wire/messages.js";
import { InputError, messageOf, OverloadError } from "../errors.js";
import type { RequestContext } from "./context.js";

export const refusal = (status: ContentfulStatusCode, message: string): Error => new HTTPException(status, { message });

export function statusOf(error: unknown): ContentfulStatusCode {
  if (error instanceof HTTPException) return error.status;
  if (error instanceof InputError) return 422;
  return error instanceof OverloadError ? 429 : 500;
}

/** One body for every client: OpenAI's and Anthropic's read `error`, and Kev's read `detail`. */
export function answerError(c: RequestContext, error: unknown): Response {
  const status = statusOf(error);
  if (status === 429 || status === 503) c.header("retry-after", "1");
  if (status === 401) c.header("www-authenticate", "Bearer");
  return c.json({ detail: messageOf(error), ...errorBody(messagesWire, error, status) }, status);
}
