import { getRequestListener } from "@hono/node-server";
import { readNow } from "../conversation/time.js";
import { InputError } from "../errors.js";
import type { JudgeOptions } from "../gate/open-judge.js";
import type { GateOptions } from "../gate/options.js";
import type { DecisionRecord } from "../gate/record.js";
import { isLoopback } from "../loopback.js";
import { Admission } from "./admission.js";
import { type AppSettings, createApp } from "./app.js";
import { failureTeller } from "./failures.js";
import { LIMITS } from "./limits.js";
import { Listener } from "./listener.js";
import { LiveGate, type LiveGateOptions } from "./live-gate.js";
import { Metrics } from "./metrics.js";
import { Provider } from "./provider.js";

export interface ServerOptions extends AppSettings, LiveGateOptions {
  host: string;
  port: number;
  /** The provider's base URL, as its SDK takes it. */
  upstream?: string | undefined;
  maxQueue?: number | undefined;
}

export interface RunningServer {
  url: string;
  /** Settles once the bundle and the model have loaded. Until then, requests get a 503. */
  ready: Promise<void>;
  /** Finishes the requests in hand and the log. */
  close(): Promise<void>;
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { host, port, apiKey, upstream, now, maxQueue = LIMITS.queue } = options;
  if (!apiKey && !isLoopback(host)) {
    throw new InputError(`other machines can reach ${host}, so the server needs a key: set KEVGATE_API_KEY`);
  }
  if (options.gate.shadow && !options.gate.log) throw new InputError("--shadow needs --log, or what it finds is lost");
  readNow(now);
  const provider = upstream === undefined ? undefined : new Provider(upstream);

  // The server refuses what is too much at its door. Behind it, a full judge would be a failed check.
  const withRoom = (judge: JudgeOptions): JudgeOptions =>
    "url" in judge ? judge : { ...judge, maxQueue: maxQueue + 2 * LIMITS.exchanges };
  const tellFailures = failureTeller(options.say);
  const onDecision = (record: DecisionRecord): void => {
    metrics.countDecision(record);
    tellFailures(record);
  };
  const gate: GateOptions = { ...options.gate, onDecision };
  const live = new LiveGate({ ...options, gate, openJudge: (judge) => options.openJudge(withRoom(judge)) });
  const admission = new Admission(live, maxQueue);
  const metrics = new Metrics(live, admission, gate);
  const app = createApp({ live, admission, metrics, provider }, options);
  const listener = new Listener(getRequestListener(app.fetch, { overrideGlobalObjects: false }));

  const url = await listener.listen(host, port);
  const ready = live.open();
  let closing: Promise<void> | undefined;
  async function close(): Promise<void> {
    admission.isStopping = true;
    await Promise.allSettled([listener.drain(), ready]);
    await Promise.all([live.close(), provider?.close()]);
  }
  return { url, ready, close: () => (closing ??= close()) };
}
