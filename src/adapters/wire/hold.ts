import { errorEvent, errorResponse, forwarded } from "./failure.js";
import { ConnectionError, type Upstream } from "./upstream.js";
import type { Wire } from "./wire.js";

const KEEP_ALIVE_MS = 5000;
const GRACE_MS = 200;

export interface Accepted {
  text: string;
  upstream: Response;
}

/**
 * Makes the client wait for the verdict. A quick one gives a response with its own status and headers. For a slow one,
 * the first attempt's headers go out, which stops the client's timer, and keep-alives follow until the reply does.
 */
export class Hold {
  readonly signal: AbortSignal;
  /** Whether the status has gone out, after which the client repeats no failed request. */
  committed = false;
  readonly #cancel = new AbortController();
  readonly #wire: Wire;
  readonly #streamed: boolean;
  readonly #graceMs: number;
  readonly #commitAt: number | undefined;
  #commit: ((upstream: Response) => void) | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(wire: Wire, streamed: boolean, { headers, signal }: Upstream["init"], graceMs = GRACE_MS) {
    this.#wire = wire;
    this.#streamed = streamed;
    this.#graceMs = graceMs;
    this.signal = signal ? AbortSignal.any([signal, this.#cancel.signal]) : this.#cancel.signal;
    const stated = headers.get("x-stainless-timeout") ?? headers.get("x-stainless-read-timeout");
    const timeoutMs = 1000 * Number(stated ?? Number.NaN);
    this.#commitAt = timeoutMs >= 0 ? performance.now() + Math.min(timeoutMs / 2, KEEP_ALIVE_MS) : undefined;
  }

  /** The provider has begun a reply. */
  begin(upstream: Response): void {
    const wait = this.#commitAt === undefined ? this.#graceMs : Math.max(0, this.#commitAt - performance.now());
    this.#timer ??= setTimeout(() => this.#commit?.(upstream), wait);
  }

  /** Rejects like a `fetch`: when aborted, and when the provider cannot be reached. */
  respond(accepted: Promise<Accepted>): Promise<Response> {
    return new Promise<Response>((resolve, reject) => {
      this.#commit = (upstream) => {
        this.committed = true;
        const headers = forwarded(upstream.headers);
        // Anthropic's timeout runs on until the body ends.
        headers.set("x-should-retry", "false");
        resolve(new Response(this.#lateBody(accepted), { status: upstream.status, headers }));
      };
      const succeed = ({ text, upstream }: Accepted): void => {
        if (!this.committed)
          resolve(new Response(text, { status: upstream.status, headers: forwarded(upstream.headers) }));
      };
      const fail = (error: unknown): void => {
        if (this.signal.aborted) reject(this.signal.reason);
        else if (error instanceof ConnectionError) reject(error.cause);
        else resolve(errorResponse(this.#wire, error, this.#streamed));
      };
      accepted.then(succeed, fail).catch(reject);
    }).finally(() => clearTimeout(this.#timer));
  }

  #lateBody(accepted: Promise<Accepted>): ReadableStream<Uint8Array> {
    const start = async (body: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
      const send = (text: string): void => body.enqueue(Buffer.from(text));
      const timer = setInterval(
        () => this.signal.aborted || send(this.#streamed ? ": keep-alive\n\n" : " "),
        KEEP_ALIVE_MS,
      );
      try {
        send((await accepted).text);
      } catch (error) {
        this.signal.throwIfAborted();
        // JSON has no way to report an error after its status, but for a body that fails.
        if (!this.#streamed) throw error;
        send(errorEvent(this.#wire, error));
      } finally {
        clearInterval(timer);
      }
      body.close();
    };
    return new ReadableStream({ start, cancel: () => this.#cancel.abort() });
  }
}
