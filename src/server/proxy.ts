import { once } from "node:events";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { Handler } from "hono";
import { gatedExchange } from "../adapters/wire/gated.js";
import { isHarmless, uncheckedRoute, wireFor } from "../adapters/wire/routes.js";
import { messageOf } from "../errors.js";
import type { KeyTest } from "./access.js";
import { readJsonText } from "./body.js";
import type { Env, RequestContext } from "./context.js";
import { forClient, forProvider, type HeaderList } from "./headers.js";
import { LIMITS } from "./limits.js";
import type { Provider } from "./provider.js";
import { refusal } from "./refusal.js";

/** What comes before a route in the paths of OpenAI's, Anthropic's and Azure's clients. */
const BASE = /^(\/openai)?(\/v1|\/deployments\/[\w.-]+)?(?=\/)/;
/** Longer than in a plain client: until the headers are out, a load balancer can still turn to another replica. */
const GRACE_MS = 2000;

/** A body that fails breaks the connection. It is not logged, since a provider's error may quote a credential. */
async function relay(
  c: RequestContext,
  status: number,
  headers: HeaderList,
  body: AsyncIterable<Uint8Array> | null,
): Promise<Response> {
  const { outgoing } = c.env;
  outgoing.writeHead(status, headers.flat());
  const flush = setImmediate(() => outgoing.flushHeaders());
  try {
    for await (const chunk of body ?? []) {
      if (!outgoing.write(chunk)) await once(outgoing, "drain", { signal: c.var.signal });
    }
    outgoing.end();
  } catch {
    outgoing.destroy();
  }
  clearImmediate(flush);
  return RESPONSE_ALREADY_SENT;
}

function unreachable(error: unknown): never {
  throw refusal(502, `the provider cannot be used: ${messageOf(error) || Object(error).code}`);
}

export function proxy(provider: Provider, isKey: KeyTest, now: string | undefined): Handler<Env> {
  return async (c) => {
    const { method, path } = c.req;
    const { incoming } = c.env;
    const { gate, signal } = c.var;
    const isAnthropic = "anthropic-version" in incoming.headers || path.startsWith("/v1/messages");
    const url = provider.urlFor(path, new URL(c.req.url).search, isAnthropic);
    const sent = forProvider(incoming.headers, isKey);
    const wire = wireFor(method, path);

    if (wire) {
      const body = await readJsonText(c, LIMITS.proxiedBodyBytes);
      const headers = new Headers(sent.filter(([name]) => name !== "content-length" && name !== "content-encoding"));
      const upstream = { fetch: provider.fetch, url, init: { method, headers, signal } };
      const exchange = { gate, options: { now }, wire, upstream, body, graceMs: GRACE_MS };
      const response = await gatedExchange(exchange).catch(unreachable);
      return relay(c, response.status, [...response.headers], response.body);
    }

    if (!gate.shadow && !isHarmless(method, path.replace(BASE, ""))) {
      throw refusal(400, uncheckedRoute(method, path).message);
    }
    const hasBody = "content-length" in incoming.headers || "transfer-encoding" in incoming.headers;
    const sending = { method, headers: sent, body: hasBody ? incoming : undefined, signal };
    const { statusCode, headers, body } = await provider.send(url, sending).catch(unreachable);
    return relay(c, statusCode, forClient(headers), body);
  };
}
