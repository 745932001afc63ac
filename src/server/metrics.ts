import type { MiddlewareHandler } from "hono";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { readTools } from "../conversation/tools.js";
import type { GateOptions } from "../gate/options.js";
import type { DecisionRecord } from "../gate/record.js";
import { listedName } from "../gate/roles.js";
import type { Admission } from "./admission.js";
import type { Env } from "./context.js";
import { failuresIn } from "./failures.js";
import type { LiveGate } from "./live-gate.js";

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25, 60, 150, 600];
/** nginx's status for a request whose client went away. */
const CLIENT_GONE = 499;

/** No label's value comes from a client, which could otherwise make any number of series. */
export class Metrics {
  readonly registry = new Registry();
  readonly #live: LiveGate;
  readonly #named: ReadonlySet<string>;
  readonly #checks = this.#counter("checks_total", "Calls and replies checked", ["tool", "outcome"]);
  readonly #findings = this.#counter("findings_total", "Findings, by what made them", ["tool", "source"]);
  readonly #decisions = this.#counter("decisions_total", "What became of checked proposals", ["action"]);
  readonly #failures = this.#counter("failures_total", "Failures of the judge and of derive code", ["part"]);
  readonly #checkSeconds = this.#histogram("check_seconds", "Time to a verdict", ["stage"]);
  readonly #requestSeconds = this.#histogram("request_seconds", "Time to a response's end", ["route", "status"]);

  constructor(live: LiveGate, admission: Admission, { tools = [], roles = {} }: GateOptions) {
    this.#live = live;
    this.#named = new Set([...readTools(tools).keys(), ...Object.values(Object(roles)).flat()] as string[]);
    const stats = () => live.judge?.stats;
    this.#reading("ready", "1 while /healthz answers 200", () => Number(admission.state === "ready"));
    this.#reading("bundle_stale", "1 while the bundle on disk does not load", () => Number(live.isStale));
    this.#reading("queue_depth", "Checks and questions that wait for their answer", () => admission.queued);
    this.#reading("shadow_queue_depth", "Shadow checks that wait to be made", () => live.gate?.shadowChecks.waiting);
    this.#reading("shadow_lost_total", "Shadow checks that left no record", () => live.gate?.shadowChecks.lost);
    this.#reading("proxied_requests", "Proxied requests in hand", () => admission.inHand.exchange);
    this.#reading("cache_hit_tokens_total", "Tokens that the judge found in its cache", () => stats()?.tokensReused);
    this.#reading("read_tokens_total", "Tokens that went through the model", () => stats()?.tokensRead);
    this.#reading("cache_bytes", "Host memory of the judge's cache", () => stats()?.cacheBytes);
    collectDefaultMetrics({ register: this.registry });
  }

  countDecision(record: DecisionRecord): void {
    const { evidence, findings, action, timings } = record;
    for (const { part } of failuresIn(record)) this.#failures.inc({ part });
    this.#decisions.inc({ action });
    for (const stage of ["total", "derive", "judge"] as const) {
      if (timings[`${stage}Ms`] > 0) this.#checkSeconds.observe({ stage }, timings[`${stage}Ms`] / 1000);
    }
    const outcomes = new Map<string, string>();
    for (const { tool, toolCallId, source } of findings) {
      this.#findings.inc({ tool: this.#labelOf(tool), source });
      const call = `${tool} ${toolCallId}`;
      if (outcomes.get(call) !== "flag") outcomes.set(call, source === "error" ? "error" : "flag");
    }
    for (const { call } of evidence) {
      const outcome = outcomes.get(`${call?.name} ${call?.id}`) ?? "pass";
      this.#checks.inc({ tool: this.#labelOf(call?.name), outcome });
    }
  }

  timeRequests(routeOf: (method: string, path: string) => string): MiddlewareHandler<Env> {
    return (c, next) => {
      const { outgoing } = c.env;
      const end = this.#requestSeconds.startTimer({ route: routeOf(c.req.method, c.req.path) });
      outgoing.once("close", () => end({ status: outgoing.writableFinished ? outgoing.statusCode : CLIENT_GONE }));
      return next();
    };
  }

  #labelOf(tool: string | undefined): string {
    if (tool === undefined) return "(reply)";
    const bundle = this.#live.gate?.bundle;
    const listed = listedName(tool, bundle);
    return bundle?.roles.has(listed) || this.#named.has(listed) ? listed : "(other)";
  }

  #about(name: string, help: string): { name: string; help: string; registers: Registry[] } {
    return { name: `kevgate_${name}`, help, registers: [this.registry] };
  }

  #counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ ...this.#about(name, help), labelNames });
  }

  #histogram(name: string, help: string, labelNames: string[]): Histogram {
    return new Histogram({ ...this.#about(name, help), labelNames, buckets: SECONDS });
  }

  /** A figure that is kept elsewhere, and read at each scrape. */
  #reading(name: string, help: string, read: () => number | undefined): void {
    const Kind = name.endsWith("_total") ? Counter : Gauge;
    const metric: Counter | Gauge = new Kind({
      ...this.#about(name, help),
      collect() {
        metric.reset();
        metric.inc(read() ?? 0);
      },
    });
  }
}
