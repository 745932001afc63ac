import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { Agent, request } from "undici";
import { jsonOrUndefined } from "../../conversation/shape.js";
import { InputError, KevgateError, messageOf, OverloadError } from "../../errors.js";
import { HTTP_1 } from "../../proxy.js";
import { isTransient, retryAfterMs } from "../../transient.js";
import { type Credentials, credentialsOf } from "./credentials.js";

/** Room for a long line of thought with 20 alternatives to each token. */
const MAX_RESPONSE_BYTES = 32 * 2 ** 20;
const MAX_RETRY_AFTER_MS = 30_000;
const MAX_EXCERPT_LENGTH = 300;
const BACKOFF = { minTimeout: 250, maxTimeout: 8000, randomize: true };
const CONNECTION_FAULT =
  /^(E(CONN|NET|HOST)\w+|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|UND_ERR_(SOCKET|CONNECT_TIMEOUT|RES_CONTENT_LENGTH_MISMATCH))$/;

export interface Reply {
  status: number;
  /** Undefined unless the body is JSON. */
  json: unknown;
  /** What the server says is wrong, or else its whole body. It may hold a secret. */
  complaint: string;
  retryAfterMs: number;
}

/** One route of a server. No error from here holds a secret, so none has a cause. */
export class Endpoint {
  /** The route without its credentials and query. */
  readonly name: string;
  readonly #url: string;
  readonly #credentials: Credentials;
  // An agent of our own, since the process's may be set to follow redirects. The caller's signal is the timeout.
  readonly #agent = new Agent({ ...HTTP_1, headersTimeout: 0, bodyTimeout: 0, maxResponseSize: MAX_RESPONSE_BYTES });

  constructor(
    route: URL,
    apiKey: string | undefined,
    private readonly retries: number,
  ) {
    this.name = route.origin + route.pathname;
    this.#url = this.name + route.search;
    this.#credentials = credentialsOf(route, apiKey);
  }

  /** Sends JSON text, and again after a passing fault. Gives any other reply, whatever its status. */
  post(body: string, signal: AbortSignal): Promise<Reply> {
    let waitMs: number | undefined;
    const attempt = async (): Promise<Reply> => {
      const reply = await this.send(body, signal).catch((error) => {
        waitMs = CONNECTION_FAULT.test(error.code) ? 0 : undefined;
        throw this.failure(this.excerpt(messageOf(error) || String(error.code)));
      });
      if (!isTransient(reply.status)) return reply;
      waitMs = reply.retryAfterMs;
      throw this.refusal(reply);
    };
    const shouldRetry = async (): Promise<boolean> =>
      waitMs !== undefined && waitMs <= MAX_RETRY_AFTER_MS && sleep(waitMs, true, { signal });
    return pRetry(attempt, { ...BACKOFF, retries: this.retries, shouldRetry, signal });
  }

  /** The body of a successful reply. */
  accept(reply: Reply): unknown {
    if (reply.status !== 200) throw this.refusal(reply);
    if (reply.json === undefined) throw this.failure(`the response is not JSON: ${this.excerpt(reply.complaint)}`);
    return reply.json;
  }

  failure(reason: string, Kind = KevgateError): KevgateError {
    return new Kind(`${this.name} failed: ${reason}`);
  }

  /** The server's text as a message may show it. */
  excerpt(text: string): string {
    return this.#credentials
      .hide(text)
      .replace(/[\s\p{C}]+/gu, " ")
      .trim()
      .slice(0, MAX_EXCERPT_LENGTH);
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }

  private async send(body: string, signal: AbortSignal): Promise<Reply> {
    const headers = { "content-type": "application/json", authorization: this.#credentials.authorization };
    const response = await request(this.#url, { method: "POST", headers, body, signal, dispatcher: this.#agent });
    const text = await response.body.text();
    const json = jsonOrUndefined(text);
    return {
      status: response.statusCode,
      json,
      complaint: json === undefined ? text : complaintIn(json),
      retryAfterMs: retryAfterMs(response.headers["retry-after"]?.toString()) ?? 0,
    };
  }

  private refusal({ status, complaint, retryAfterMs }: Reply): KevgateError {
    if (status >= 300 && status < 400) return this.failure(`status ${status}: redirects are not followed`);
    // Some servers quote a part of the wrong key, which could not be recognised and hidden.
    if (status === 401) return this.failure("status 401: the key is missing or wrong");
    const wait = retryAfterMs > 0 ? ` (retry after ${Math.ceil(retryAfterMs / 1000)} s)` : "";
    const Kind = status === 429 ? OverloadError : [400, 413, 422].includes(status) ? InputError : KevgateError;
    return this.failure(`status ${status}${wait}: ${this.excerpt(complaint)}`, Kind);
  }
}

function complaintIn(json: unknown): string {
  const { error, detail } = Object(json);
  const message = error?.message ?? error ?? detail ?? json;
  return typeof message === "string" ? message : JSON.stringify(message);
}
