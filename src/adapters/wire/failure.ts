import { isRecord, jsonOrUndefined } from "../../conversation/shape.js";
import { InputError, KevgateError, messageOf, OverloadError } from "../../errors.js";
import { writeEvent } from "./sse.js";
import type { Wire } from "./wire.js";

/** The provider's own error. With the status 200, it came in the place of a reply or in the middle of a stream. */
export class UpstreamError extends KevgateError {
  override name = "UpstreamError";
  readonly status: number;
  readonly headers: Headers;
  readonly body: string;

  constructor({ status, headers }: Response, body: string) {
    super(`the provider answered ${status} ${body}`);
    this.status = status;
    this.headers = headers;
    this.body = body;
  }
}

/** The reply is cut or garbled. Asking again can help. */
export class BrokenReplyError extends KevgateError {
  override name = "BrokenReplyError";
}

/** The headers of an upstream response, for a body that has been decoded and may have another length. */
export function forwarded(upstream: Headers): Headers {
  const headers = new Headers(upstream);
  for (const name of ["content-encoding", "content-length", "transfer-encoding"]) headers.delete(name);
  return headers;
}

function statusOf(error: unknown): number {
  if (error instanceof InputError) return 400;
  if (error instanceof BrokenReplyError) return 502;
  return error instanceof OverloadError ? 503 : 500;
}

export function errorBody(wire: Wire, error: unknown, status: number = statusOf(error)): object {
  return wire.error(status < 500 ? "invalid_request_error" : "api_error", `kevgate: ${messageOf(error)}`, error);
}

/** An event that makes either SDK throw. It keeps the provider's `error` where there is one. */
export function errorEvent(wire: Wire, error: unknown): string {
  const body = error instanceof UpstreamError ? jsonOrUndefined(error.body) : undefined;
  const isProviders = isRecord(body) && (body.error || body.type === "error");
  const event = isProviders ? { ...body, error: body.error ?? body } : errorBody(wire, error);
  if (!wire.stream.named) return writeEvent(JSON.stringify(event));
  return writeEvent(JSON.stringify({ type: "error", ...event }), "error");
}

/** A response, since the SDKs take a rejected `fetch` for a lost connection: they would hide the reason and retry. */
export function errorResponse(wire: Wire, error: unknown, streamed = false): Response {
  if (error instanceof UpstreamError) {
    const body = streamed && error.status < 300 ? errorEvent(wire, error) : error.body;
    return new Response(body || null, { status: error.status, headers: forwarded(error.headers) });
  }
  const status = statusOf(error);
  return Response.json(errorBody(wire, error), { status, headers: { "x-should-retry": String(status > 500) } });
}
