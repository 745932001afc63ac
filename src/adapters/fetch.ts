import { InputError } from "../errors.js";
import type { Gate } from "../gate/gate.js";
import type { AdapterOptions } from "./guard-reply.js";
import { guardExchange } from "./wire/exchange.js";
import { errorResponse } from "./wire/failure.js";
import { messagesWire } from "./wire/messages.js";
import { isHarmless, wireFor } from "./wire/routes.js";
import { watchExchange } from "./wire/shadow.js";

export interface GatedFetchOptions extends AdapterOptions {
  /** What reaches the provider. The default is the global `fetch`. */
  fetch?: typeof fetch | undefined;
}

/** A `fetch` for the `openai` and `@anthropic-ai/sdk` clients, through which only replies that the gate accepts come. */
export function gatedFetch(gate: Gate, options: GatedFetchOptions = {}): typeof fetch {
  return async (input, init = {}) => {
    const { fetch = globalThis.fetch } = options;
    const request = input instanceof Request ? input : undefined;
    const url = new URL(request?.url ?? String(input));
    const method = (init.method ?? request?.method ?? "GET").toUpperCase();
    const wire = wireFor(method, url);
    if (!wire) {
      if (gate.shadow || isHarmless(method, url)) return fetch(input, init);
      const reason = `${method} ${url.pathname} could carry a call that the gate cannot check; use a client without the gate`;
      // Both SDKs read this form of an error.
      return errorResponse(messagesWire, new InputError(reason));
    }

    const headers = new Headers(init.headers ?? request?.headers);
    headers.delete("content-length");
    const body = typeof init.body === "string" ? init.body : await new Request(input, init).text();
    const upstream = {
      fetch,
      url: url.href,
      init: { ...init, method, headers, signal: init.signal ?? request?.signal },
    };
    const exchange = { gate, options, wire, upstream, body };
    return gate.shadow ? watchExchange(exchange) : guardExchange(exchange);
  };
}
