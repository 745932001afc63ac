import { setTimeout as sleep } from "node:timers/promises";
import { KevgateError, messageOf } from "../../errors.js";
import { isTransient, retryAfterMs } from "../../transient.js";

const MAX_WAIT_MS = 60_000;
const BACKOFF_MS = [500, 1000];

/** A request to the provider, whose body is replaced for each attempt. */
export interface Upstream {
  fetch: typeof fetch;
  url: string;
  init: RequestInit & { headers: Headers };
}

export interface Answer {
  response: Response;
  text: string;
}

/** Wraps what `fetch` threw, to tell it from a failure of the gate. */
export class ConnectionError extends KevgateError {
  override name = "ConnectionError";
}

/** `onBegin` hears of a successful response as soon as its headers are in. */
export async function send({ fetch, url, init }: Upstream, onBegin: (response: Response) => void): Promise<Answer> {
  try {
    const response = await fetch(url, init);
    if (response.ok) onBegin(response);
    return { response, text: await response.text() };
  } catch (cause) {
    throw new ConnectionError(`the connection to the provider failed: ${messageOf(cause)}`, { cause });
  }
}

export function forAttempt(upstream: Upstream, attempt: number, body: string, signal: AbortSignal): Upstream {
  const headers = new Headers(upstream.init.headers);
  const key = headers.get("idempotency-key");
  // Under the first request's key, a revision would get the first reply again.
  if (key && attempt > 0) headers.set("idempotency-key", `${key}-revision-${attempt}`);
  return { ...upstream, init: { ...upstream.init, headers, body, signal } };
}

/** Waits out a rate limit or an overload as the SDKs do, for as long as the client is past doing so itself. */
export async function sendPatiently(
  ask: () => Promise<Answer>,
  isNeeded: () => boolean,
  signal: AbortSignal,
): Promise<Answer> {
  for (const backoff of BACKOFF_MS) {
    const answer = await ask();
    const { status, headers } = answer.response;
    const wait = retryAfterMs(headers.get("retry-after")) ?? backoff;
    const mayHelp = isTransient(status) && headers.get("x-should-retry") !== "false";
    if (!mayHelp || !isNeeded() || wait > MAX_WAIT_MS) return answer;
    await sleep(wait, undefined, { signal });
  }
  return ask();
}
