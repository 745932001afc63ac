import { Hono } from "hono";
import { wireFor } from "../adapters/wire/routes.js";
import { messageOf } from "../errors.js";
import { keyTest, refusePages, requireKey, requireLocalName, splitPath } from "./access.js";
import type { Admission } from "./admission.js";
import { check } from "./check.js";
import type { Env, RequestContext } from "./context.js";
import { forProvider } from "./headers.js";
import { listModels, systemOne } from "./kev.js";
import type { LiveGate } from "./live-gate.js";
import type { Metrics } from "./metrics.js";
import { openApiDocument } from "./openapi.js";
import type { Provider } from "./provider.js";
import { proxy } from "./proxy.js";
import { answerError, refusal, statusOf } from "./refusal.js";

export interface AppSettings {
  apiKey?: string | undefined;
  /** An ISO time that stands for the clock. */
  now?: string | undefined;
  dateFacts?: boolean | undefined;
  say(message: string): void;
}

interface Parts {
  live: LiveGate;
  admission: Admission;
  metrics: Metrics;
  provider: Provider | undefined;
}

const OWN_ROUTES = ["/healthz", "/metrics", "/openapi.json", "/v1/check", "/v1/systemone", "/v1/models"];

function routeOf(method: string, path: string): string {
  if (OWN_ROUTES.includes(path)) return path;
  return wireFor(method, path) ? "proxy" : "other";
}

export function createApp({ live, admission, metrics, provider }: Parts, settings: AppSettings): Hono<Env> {
  const { apiKey, now, dateFacts = false, say } = settings;
  const isKey = keyTest(apiKey);
  const forward = provider && proxy(provider, isKey, now);
  const app = new Hono<Env>({ getPath: ({ url }) => splitPath(url).path });

  /** Kev and the providers both have `/v1/models`, and a provider's client brings a credential for it. */
  function wantsKevModels({ env: { incoming } }: RequestContext): boolean {
    const hasCredential = forProvider(incoming.headers, isKey).some(([name]) => /^authorization$|api-key$/.test(name));
    return live.judge !== undefined && ("x-typesafe-sdk" in incoming.headers || !hasCredential);
  }

  app.use(metrics.timeRequests(routeOf), refusePages);
  if (!apiKey) app.use(requireLocalName);
  app.get("/healthz", (c) => {
    const bundle = live.gate?.bundle;
    const serving = bundle && { name: bundle.name, sha256: bundle.hash, stale: live.isStale };
    return c.json({ status: admission.state, bundle: serving }, admission.state === "ready" ? 200 : 503);
  });
  if (apiKey) app.use(requireKey(isKey));

  const { registry } = metrics;
  app.get("/metrics", async (c) => c.body(await registry.metrics(), 200, { "content-type": registry.contentType }));
  app.get("/openapi.json", (c) => c.json(openApiDocument()));
  app.post("/v1/check", admission.admit("check"), check(now));
  app.post("/v1/systemone", admission.admit("check"), systemOne(live, dateFacts));
  app.get("/v1/models", admission.admit("exchange"), (c, next) =>
    (forward && !wantsKevModels(c) ? forward : listModels(live))(c, next),
  );
  app.on("ALL", OWN_ROUTES, (c) => {
    throw refusal(405, `${c.req.path} does not take ${c.req.method}`);
  });
  if (forward) app.all("*", admission.admit("exchange"), forward);

  app.notFound((c) => answerError(c, refusal(404, "no such route; the proxy needs --upstream")));
  app.onError((error, c) => {
    if (statusOf(error) === 500 && !c.env.outgoing.destroyed) say(`A request failed: ${messageOf(error)}`);
    return answerError(c, error);
  });
  return app;
}
