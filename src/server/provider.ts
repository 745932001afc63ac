import type { Readable } from "node:stream";
import { type Dispatcher, request } from "undici";
import { InputError, KevgateError } from "../errors.js";
import { inMebibytes } from "../limits.js";
import { dispatcherFor } from "../proxy.js";
import { decoded, ENCODINGS } from "./encoding.js";
import { forClient, type HeaderList } from "./headers.js";
import { LIMITS } from "./limits.js";

/** A model may think for many minutes. The client has a timeout, and its going away ends the request. */
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };

interface Sending {
  method: string;
  headers: HeaderList;
  body: string | Readable | undefined;
  signal: AbortSignal | undefined;
}

const isRedirect = (status: number): boolean => status >= 300 && status < 400 && status !== 304;

function limited(body: Readable): ReadableStream<Uint8Array> {
  const chunks = body[Symbol.asyncIterator]();
  let bytes = 0;
  return new ReadableStream({
    async pull(controller) {
      const { value, done } = await chunks.next();
      if (done) return controller.close();
      bytes += value.length;
      if (bytes <= LIMITS.replyBytes) return controller.enqueue(value);
      body.destroy();
      throw new KevgateError(`its reply is larger than ${inMebibytes(LIMITS.replyBytes)}`);
    },
    cancel: () => void body.destroy(),
  });
}

/** The LLM provider behind the proxy. */
export class Provider {
  readonly #root: string;
  readonly #base: URL;
  readonly #dispatcher: Dispatcher;

  constructor(baseUrl: string) {
    const base = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
    if (!base || !/^https?:$/.test(base.protocol) || base.username || base.password) {
      throw new InputError("--upstream: expected a URL such as https://api.openai.com/v1, with no user or password");
    }
    this.#root = (base.origin + base.pathname).replace(/\/+$/, "");
    this.#base = base;
    this.#dispatcher = dispatcherFor(base);
  }

  /** OpenAI's clients have `/v1` in their base URL, and Anthropic's in their routes. */
  urlFor(path: string, search: string, isAnthropic: boolean): string {
    const base = isAnthropic ? this.#root.replace(/\/v1$/, "") : this.#root;
    const route = isAnthropic ? path : path.replace(/^\/v1(?=\/)/, "");
    const query = [this.#base.search.slice(1), search.slice(1)].filter(Boolean).join("&");
    return base + route + (query && `?${query}`);
  }

  async send(url: string, { headers, ...sending }: Sending): Promise<Dispatcher.ResponseData> {
    const response = await request(url, {
      ...sending,
      ...PATIENT,
      headers: headers.flat(),
      dispatcher: this.#dispatcher,
    });
    // Its reader hears of an error, and one that comes before or after must not end the process.
    response.body.on("error", () => {});
    if (!isRedirect(response.statusCode)) return response;
    // A client would follow it by itself: around the gate, and with this server's key among its headers.
    response.body.destroy();
    throw new KevgateError("it redirects; give the final address as --upstream");
  }

  /** As much of `fetch` as the gate's loop uses. Node's own is slower, and gives up on a reply after five minutes. */
  readonly fetch: typeof fetch = async (url, init = {}) => {
    const sent = new Headers(init.headers);
    sent.set("accept-encoding", ENCODINGS);
    const sending = { method: "POST", headers: [...sent], body: init.body as string, signal: init.signal ?? undefined };
    const { statusCode: status, headers, body } = await this.send(String(url), sending);
    const content = decoded(body, headers["content-encoding"]?.toString());
    if (content) return new Response(limited(content), { status, headers: forClient(headers) });
    body.destroy();
    throw new KevgateError("its reply has an unknown Content-Encoding");
  };

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }
}
