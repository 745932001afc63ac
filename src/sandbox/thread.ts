import { Piscina } from "piscina";
import { KevgateError } from "../errors.js";
import { once } from "../once.js";
import type { Task } from "./derive.js";

const WARM_UP: Task = {
  sources: [{ file: "warm-up.js", code: "const derive = (args, { results }) => results.map((result) => result.json)" }],
  input: {
    arguments: "{}",
    results: [{ name: "", arguments: "{}", text: '{"a":[1]}', isError: false }],
    pending: [],
    now: { ms: 0, offsetMinutes: 0, date: "1970-01-01" },
  },
};

/**
 * One worker, for one task at a time. It is a pool of its own, because a larger pool hands tasks to workers that are
 * still starting, and their deadlines would count that.
 */
export class Thread {
  readonly #pool = new Piscina<Task, string>({
    filename: new URL("../../dist/sandbox/worker.js", import.meta.url).href,
    // With a minimum, a worker that dies would be replaced, even after the pool has closed.
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: Infinity,
    // The worker prepares its next instance between tasks, which it cannot while it blocks on an atomic.
    atomics: "disabled",
    // The host's flags, such as --input-type or a loader, can break or slow a worker.
    execArgv: [],
    recordTiming: false,
  });

  #crash: unknown;

  readonly close = once((): Promise<void> => this.#pool.destroy());

  /** `onEnd` is called when the worker is gone, for whatever reason, and before its task fails. */
  constructor(onEnd: () => void) {
    // With no listener, an idle worker that dies would take the process along.
    this.#pool.on("error", (error) => {
      this.#crash = error;
    });
    this.#pool.once("workerDestroy", () => {
      onEnd();
      queueMicrotask(this.close);
    });
  }

  async warmUp(): Promise<void> {
    await this.#pool.run(WARM_UP).catch((error) => Promise.reject(this.#crash ?? error));
  }

  async run(task: Task, stuckAfterMs: number): Promise<string> {
    let [isDone, isStuck] = [false, false];
    const giveUp = (): void => {
      isStuck = !isDone;
      if (isStuck) void this.close();
    };
    // If it was this thread that stalled, the reply is waiting, and is read before the immediate runs.
    const timer = setTimeout(() => setImmediate(giveUp), stuckAfterMs);
    try {
      return await this.#pool.run(task);
    } catch (cause) {
      throw isStuck ? new KevgateError(`it was still running after ${stuckAfterMs / 1000} s`, { cause }) : cause;
    } finally {
      isDone = true;
      clearTimeout(timer);
    }
  }
}
