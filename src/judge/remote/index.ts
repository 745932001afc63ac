import { setMaxListeners } from "node:events";
import { readShape } from "../../conversation/shape.js";
import { patienceMs, withDeadline } from "../../deadline.js";
import { KevgateError } from "../../errors.js";
import { measureRequest, renderRequest } from "../format/request.js";
import type { Judge } from "../judge.js";
import { chat } from "./chat.js";
import { Endpoint } from "./endpoint.js";
import { fingerprintOf } from "./fingerprint.js";
import { type RemoteJudgeOptions, remoteJudgeOptions } from "./options.js";
import { systemone } from "./systemone.js";

const APIS = { systemone, chat };

/** A judge on a server. It connects when it is first asked. */
export function remoteJudge(options: RemoteJudgeOptions): Judge {
  const { url, api, model, apiKey, timeoutMs, retries, contextTokens } = readShape(
    remoteJudgeOptions,
    options,
    "judge",
  );
  const route = new URL(url);
  route.pathname = APIS[api].route(route.pathname.replace(/\/+$/, ""));
  const endpoint = new Endpoint(route, apiKey, retries);
  const ask = APIS[api].connect(endpoint, model);
  const closed = new AbortController();
  setMaxListeners(0, closed.signal); // one for each request in hand

  const judge: Judge = {
    info: { model: model ? `${model} at ${endpoint.name}` : endpoint.name, backend: "remote", contextTokens },

    async ask(request, { signal } = {}) {
      signal?.throwIfAborted();
      closed.signal.throwIfAborted();
      const started = performance.now();
      const rendered = renderRequest(request);
      const characters = measureRequest(rendered, contextTokens);
      const milliseconds = timeoutMs ?? patienceMs(characters, rendered.questions.length);
      const message = endpoint.failure(`no answer within ${milliseconds} ms`);
      // This rejects at once, whereas undici lets a connection open before it heeds a signal.
      const response = await withDeadline({ milliseconds, message }, [signal, closed.signal], (stop) =>
        ask(request, rendered, stop),
      );
      return { ...response, latency_ms: Math.round((performance.now() - started) * 10) / 10 };
    },

    fingerprint: model ? undefined : (signal) => fingerprintOf(judge, signal),
    close() {
      closed.abort(new KevgateError("the judge is closed"));
      return endpoint.close();
    },
  };
  return judge;
}
