import { median } from "d3-array";

/** Milliseconds, by what was timed. */
export type Times = Map<string, number>;

const MAX_RUNS = 21;
const ENOUGH_MS = 3000;

/** Notes the median of as many runs as fit in a few seconds, and gives the last one's result. */
export async function time<T>(times: Times, name: string, work: (run: number) => T | Promise<T>): Promise<T> {
  const runs: number[] = [];
  const first = performance.now();
  for (;;) {
    const start = performance.now();
    const result = await work(runs.length);
    if (runs.push(performance.now() - start) < MAX_RUNS && performance.now() - first < ENOUGH_MS) continue;
    times.set(name, median(runs) as number);
    return result;
  }
}
