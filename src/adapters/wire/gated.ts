import { randomUUID } from "node:crypto";
import { guardExchange, type WireExchange } from "./exchange.js";
import { watchExchange } from "./shadow.js";

export const DECISION_ID_HEADER = "x-kevgate-decision-id";

/** One request through the gate, for a plain client and for the proxy alike. Rejects as a `fetch` does. */
export async function gatedExchange(request: Omit<WireExchange, "id">): Promise<Response> {
  // Chosen beforehand, because the headers of a held reply go out before its verdict is in.
  const exchange = { ...request, id: randomUUID() };
  const response = await (exchange.gate.shadow ? watchExchange(exchange) : guardExchange(exchange));
  response.headers.set(DECISION_ID_HEADER, exchange.id);
  return response;
}
