import { setImmediate } from "node:timers/promises";

const MAX_BUSY_MS = 3;

/** When checks began to occupy this turn of the event loop. */
let busySince: number | undefined;

/**
 * Whether checks, all of them together, have had their share of this turn of the event loop. Whoever hears yes waits for
 * the next turn and asks again, so that neither a long conversation nor many at once hold up the host's other work.
 */
export function mustGiveWay(): boolean {
  if (busySince !== undefined) return performance.now() - busySince > MAX_BUSY_MS;
  busySince = performance.now();
  void setImmediate().then(() => {
    busySince = undefined;
  });
  return false;
}
