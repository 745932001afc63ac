import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import type { DecisionGate } from "../gate/gate.js";

export interface Env {
  Bindings: HttpBindings;
  Variables: {
    /** The gate that was current when the request came. It stays open until the response has ended. */
    gate: DecisionGate;
    /** Aborts when the client goes away. */
    signal: AbortSignal;
  };
}

export type RequestContext = Context<Env>;
