import pTimeout from "p-timeout";

/** About 24 days, the longest that a timer can wait. */
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** Rejects as soon as the signal aborts, even where the work ignores it. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return signal ? pTimeout(work, { milliseconds: Infinity, signal }) : work;
}

/** Rejects with `message` at the deadline, or as soon as one of the signals aborts, and then tells `work` to stop. */
export async function withDeadline<T>(
  deadline: { milliseconds: number; message: string | Error },
  signals: readonly (AbortSignal | undefined)[],
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  const timed = pTimeout(work(stop.signal), deadline);
  try {
    return await signals.reduce<Promise<T>>(abortable, timed);
  } catch (error) {
    stop.abort(error);
    throw error;
  } finally {
    timed.clear();
  }
}

/** How long a judge may take by default. One on a small CPU may read only a dozen tokens a second, and that is no fault. */
export function patienceMs(characters: number, questions: number): number {
  return Math.min(60_000 + 20 * characters + 10_000 * questions, MAX_TIMEOUT_MS);
}
