import { fetch, Headers, type RequestInit } from "undici";
import { dispatcherFor } from "../../proxy.js";

/** A local server may work through other prompts first, in silence. Node's own fetch gives up after five minutes. */
const PATIENCE_MS = 3_600_000;
const SDK_HEADERS = new Set(["accept", "content-type", "user-agent", "anthropic-version"]);

/** Options that both SDKs take. */
export interface Transport {
  baseURL: string;
  apiKey: string;
  timeout: number;
  fetch: typeof globalThis.fetch;
}

/**
 * The SDKs take keys and headers from the environment, and follow redirects with the prompt and the key. With this they
 * send these credentials alone, and to this server alone.
 */
export function transportFor(url: string, credentials: Record<string, string>): Transport {
  const dispatcher = dispatcherFor(new URL(url), { headersTimeout: PATIENCE_MS, bodyTimeout: PATIENCE_MS });
  const send = (target: string, init: RequestInit): Promise<unknown> => {
    const own = [...new Headers(init.headers)].filter(([name]) => SDK_HEADERS.has(name));
    const headers = { ...Object.fromEntries(own), ...credentials };
    return fetch(target, { ...init, headers, dispatcher, redirect: "manual" });
  };
  const baseURL = Object.assign(new URL(url), { username: "", password: "" }).href;
  return { baseURL, apiKey: "unused", timeout: PATIENCE_MS, fetch: send as Transport["fetch"] };
}
