import type { Gate } from "../gate/gate.js";
import type { AdapterOptions } from "./guard-reply.js";
import { errorResponse } from "./wire/failure.js";
import { gatedExchange } from "./wire/gated.js";
import { messagesWire } from "./wire/messages.js";
import { endsHarmlessly, uncheckedRoute, wireFor } from "./wire/routes.js";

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
    const wire = wireFor(method, url.pathname);
    if (!wire) {
      if (gate.shadow || endsHarmlessly(method, url)) return fetch(input, init);
      // Both SDKs read this form of an error.
      return errorResponse(messagesWire, uncheckedRoute(method, url.pathname));
    }

    const headers = new Headers(init.headers ?? request?.headers);
    headers.delete("content-length");
    const body = typeof init.body === "string" ? init.body : await new Request(input, init).text();
    const upstream = {
      fetch,
      url: url.href,
      init: { ...init, method, headers, signal: init.signal ?? request?.signal },
    };
    return gatedExchange({ gate, options, wire, upstream, body });
  };
}
