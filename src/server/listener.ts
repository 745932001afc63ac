import { once } from "node:events";
import { createServer, type RequestListener, type Server, type ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { InputError, messageOf } from "../errors.js";
import { LIMITS } from "./limits.js";

/** Above the minute for which load balancers keep a connection, so that they never reuse one that is closing. */
const KEEP_ALIVE_MS = 75_000;
/** A server that is stopping waits this long for the rest of a request. */
const LAST_ARRIVAL_MS = 5000;

/** An HTTP server that can finish the requests in hand before it closes. */
export class Listener {
  readonly #server: Server;
  readonly #inHand = new Set<ServerResponse>();

  constructor(handle: RequestListener) {
    const timeouts = { keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: LIMITS.arrivalMs };
    // A client whose machine is gone closes nothing, and only a probe frees its request.
    const probes = { keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS };
    this.#server = createServer({ ...timeouts, ...probes }, (incoming, outgoing) => {
      this.#inHand.add(outgoing);
      outgoing.once("close", () => this.#inHand.delete(outgoing));
      handle(incoming, outgoing);
    });
    // Node does not close a pipelined response that was still waiting for its turn, and all clean-up hangs on that.
    this.#server.on("connection", (socket) =>
      socket.once("close", () => {
        for (const outgoing of this.#inHand)
          if (!outgoing.socket && outgoing.req.socket === socket) outgoing.emit("close");
      }),
    );
  }

  /** Gives the server's URL. */
  async listen(host: string, port: number): Promise<string> {
    await once(this.#server.listen({ host, port, backlog: 2 * LIMITS.exchanges }), "listening").catch((cause) => {
      throw new InputError(`cannot listen on port ${port} of ${host}: ${messageOf(cause)}`, { cause });
    });
    return `http://${isIPv6(host) ? `[${host}]` : host}:${(this.#server.address() as AddressInfo).port}`;
  }

  async drain(): Promise<void> {
    this.#server.close();
    const dropStalled = setInterval(() => {
      for (const outgoing of this.#inHand) if (!outgoing.req.complete) outgoing.destroy();
    }, LAST_ARRIVAL_MS);
    for (const outgoing of this.#inHand) outgoing.shouldKeepAlive = false;
    for (const outgoing of this.#inHand) await new Promise((resolve) => outgoing.once("close", resolve));
    clearInterval(dropStalled);
    this.#server.closeAllConnections();
  }
}
