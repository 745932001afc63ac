import { availableParallelism } from "node:os";
import { Piscina } from "piscina";
import { describeIssues, jsonOrUndefined } from "../conversation/shape.js";
import { KevgateError, messageOf } from "../errors.js";
import { sum } from "../sum.js";
import { type DeriveInput, requireModestInput, type Source, type Task } from "./derive.js";
import { type DeriveOutput, deriveOutput } from "./output.js";

/** Only for built-ins that never poll the step limit, and so far above any honest run that load does not reach it. */
const STUCK_AFTER_MS = 5000;

/** One runs from the start. The others start when checks overlap, and end when they have been idle for a while. */
export const SANDBOX_THREADS = Math.min(availableParallelism(), 4);
const IDLE_MS = 60_000;

const WARM_UP: Task = {
  sources: [{ file: "warm-up.js", code: "const derive = (args, { results }) => results.map((result) => result.json)" }],
  input: {
    arguments: "{}",
    results: [{ name: "", arguments: "{}", text: '{"a":[1]}', isError: false }],
    pending: [],
    now: { ms: 0, offsetMinutes: 0, date: "1970-01-01" },
  },
};

/** Runs derive code in QuickJS, on worker threads that never keep the process alive. */
export class Sandbox {
  readonly #pool = new Piscina<Task, string>({
    filename: new URL("../../dist/sandbox/worker.js", import.meta.url).href,
    minThreads: 1,
    maxThreads: SANDBOX_THREADS,
    idleTimeout: IDLE_MS,
    // The worker prepares its next instance between tasks, which it cannot while it blocks on an atomic.
    atomics: "disabled",
    // The host's flags, such as --input-type or a loader, can break or slow a worker.
    execArgv: [],
    recordTiming: false,
  });
  readonly #stuckAfterMs: number;
  /** Tasks wait here and not in the pool, so that a deadline never counts the time behind another task. */
  readonly #waiting: (() => void)[] = [];
  #running = 0;
  #isWarm = false;
  #isClosed = false;

  private constructor(stuckAfterMs: number) {
    this.#stuckAfterMs = stuckAfterMs;
    // An idle worker that dies is replaced; with no listener it would take the process along.
    this.#pool.on("error", () => {
      this.#isWarm = false;
    });
  }

  static async open(stuckAfterMs: number = STUCK_AFTER_MS): Promise<Sandbox> {
    const sandbox = new Sandbox(stuckAfterMs);
    try {
      await sandbox.#warmUp();
    } catch (cause) {
      await sandbox.close();
      throw new KevgateError(`cannot start the sandbox: ${messageOf(cause)}`, { cause });
    }
    return sandbox;
  }

  /** Rejects with the reason when the code fails, whatever the cause. */
  async derive(sources: readonly Source[], input: DeriveInput, signal?: AbortSignal): Promise<DeriveOutput> {
    // The worker counts exactly, but only once it has copied and parsed them all.
    requireModestInput(sum(input.results.map(({ text, arguments: args }) => text.length + args.length)));
    const output = await this.#enqueue({ sources, input }, signal);
    const { success, data, error } = deriveOutput.safeParse(jsonOrUndefined(output));
    if (success) return data;
    throw new KevgateError(`it must return {facts, violations}: ${describeIssues(error, "")[0]}`);
  }

  /** Rejects with the reason when the sources do not load or define no `derive`. */
  async verify(sources: readonly Source[]): Promise<void> {
    await this.#enqueue({ sources });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#pool.destroy();
  }

  /** Unlike with p-limit, an idle worker gets the task at once, and so runs beside whatever the caller does next. */
  async #enqueue(task: Task, signal?: AbortSignal): Promise<string> {
    if (this.#running < SANDBOX_THREADS) this.#running++;
    else await new Promise<void>((takeOver) => this.#waiting.push(takeOver));
    try {
      return await this.#run(task, signal);
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#running--;
    }
  }

  async #warmUp(): Promise<void> {
    await this.#pool.run(WARM_UP);
    this.#isWarm = true;
  }

  async #run(task: Task, signal?: AbortSignal): Promise<string> {
    signal?.throwIfAborted();
    if (this.#isClosed) throw new KevgateError("the sandbox is closed");
    if (!this.#isWarm) await this.#warmUp();
    const stuck = new AbortController();
    // If it was this thread that stalled, the reply is waiting, and is read before the immediate runs.
    const timer = setTimeout(() => setImmediate(() => stuck.abort()), this.#stuckAfterMs);
    try {
      return await this.#pool.run(task, { signal: stuck.signal });
    } catch (cause) {
      if (!stuck.signal.aborted) throw cause;
      this.#isWarm = false;
      throw new KevgateError(`it was still running after ${this.#stuckAfterMs / 1000} s`, { cause });
    } finally {
      clearTimeout(timer);
    }
  }
}
