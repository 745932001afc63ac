import type { MiddlewareHandler } from "hono";
import { OverloadError } from "../errors.js";
import type { Env } from "./context.js";
import { LIMITS } from "./limits.js";
import type { LiveGate } from "./live-gate.js";
import { refusal } from "./refusal.js";

/** `check` is a request that waits for the gate or the judge alone, and `exchange` one that goes to the provider. */
type Kind = "check" | "exchange";

/** Decides, before its body is read, whether a request gets to use the gate. */
export class Admission {
  readonly inHand: Record<Kind, number> = { check: 0, exchange: 0 };
  isStopping = false;

  constructor(
    private readonly live: LiveGate,
    private readonly maxQueue: number,
  ) {}

  /** A `hung` server still takes requests: what a failed check means for a write is for the gate to say. */
  get state(): "loading" | "ready" | "hung" | "stopping" {
    if (this.isStopping) return "stopping";
    if (this.live.judge?.isHung) return "hung";
    return this.live.gate ? "ready" : "loading";
  }

  /** Most of these wait for the judge, so the two counts overlap. */
  get queued(): number {
    return Math.max(this.inHand.check, this.live.judge?.waiting ?? 0);
  }

  admit(kind: Kind): MiddlewareHandler<Env> {
    return (c, next) => {
      const { gate } = this.live;
      if (!gate || this.isStopping) throw refusal(503, `the server is ${this.state}`);
      if (this.queued >= this.maxQueue) throw new OverloadError(`${this.queued} checks are waiting; try again later`);
      if (kind === "exchange" && this.inHand.exchange >= LIMITS.exchanges) {
        throw new OverloadError(`${LIMITS.exchanges} proxied requests are in hand; try again later`);
      }
      const { outgoing } = c.env;
      const gone = new AbortController();
      const release = this.live.hold();
      this.inHand[kind]++;
      outgoing.once("close", () => {
        // After a finished response, reading ahead goes on for the conversation's next check.
        if (!outgoing.writableFinished) gone.abort();
        this.inHand[kind]--;
        release();
      });
      c.set("gate", gate);
      c.set("signal", gone.signal);
      return next();
    };
  }
}
