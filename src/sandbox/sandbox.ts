import { availableParallelism } from "node:os";
import { describeIssues, jsonOrUndefined } from "../conversation/shape.js";
import { KevgateError, messageOf } from "../errors.js";
import { sum } from "../sum.js";
import { type DeriveInput, requireModestInput, type Source, type Task } from "./derive.js";
import { type DeriveOutput, deriveOutput } from "./output.js";
import { Thread } from "./thread.js";

/** Only for built-ins that never poll the step limit, and so far above any honest run that load does not reach it. */
const STUCK_AFTER_MS = 5000;
const CLOSED = "the sandbox is closed";

/** One runs from the start, and the others start when checks overlap. */
export const SANDBOX_THREADS = Math.min(availableParallelism(), 4);

/** Runs derive code in QuickJS, on worker threads that never keep the process alive. */
export class Sandbox {
  readonly #stuckAfterMs: number;
  /** Those that are starting too. */
  readonly #threads = new Set<Thread>();
  readonly #idle = new Set<Thread>();
  /** A task waits here for a warm thread, so that its deadline counts neither a start nor another task. */
  readonly #waiting: { resolve(thread: Thread): void; reject(error: Error): void }[] = [];
  #isClosed = false;

  private constructor(stuckAfterMs: number) {
    this.#stuckAfterMs = stuckAfterMs;
  }

  static async open(stuckAfterMs: number = STUCK_AFTER_MS): Promise<Sandbox> {
    const sandbox = new Sandbox(stuckAfterMs);
    sandbox.#offer(await sandbox.#nextFree());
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
    this.#turnAway(new KevgateError(CLOSED));
    await Promise.all([...this.#threads].map((thread) => thread.close()));
  }

  /** An idle thread gets the task at once, and so runs beside whatever the caller does next. */
  async #enqueue(task: Task, signal?: AbortSignal): Promise<string> {
    if (this.#isClosed) throw new KevgateError(CLOSED);
    const [idle] = this.#idle;
    const thread = idle ?? (await this.#nextFree());
    this.#idle.delete(thread);
    try {
      signal?.throwIfAborted();
      if (this.#isClosed) throw new KevgateError(CLOSED);
      return await thread.run(task, this.#stuckAfterMs);
    } finally {
      this.#offer(thread);
    }
  }

  #nextFree(): Promise<Thread> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      this.#growIfNeeded();
    });
  }

  #offer(thread: Thread): void {
    if (!this.#threads.has(thread)) return;
    const next = this.#waiting.shift();
    if (next) next.resolve(thread);
    else this.#idle.add(thread);
  }

  #turnAway(error: Error): void {
    for (const { reject } of this.#waiting.splice(0)) reject(error);
  }

  #growIfNeeded(): void {
    if (this.#waiting.length === 0 || this.#threads.size >= SANDBOX_THREADS) return;
    this.#start().catch((cause) => {
      // Any other thread can serve those who wait.
      if (this.#threads.size === 0)
        this.#turnAway(new KevgateError(`cannot start the sandbox: ${messageOf(cause)}`, { cause }));
    });
  }

  async #start(): Promise<void> {
    let isWarm = false;
    const thread = new Thread(() => {
      this.#threads.delete(thread);
      this.#idle.delete(thread);
      if (isWarm) this.#growIfNeeded();
    });
    this.#threads.add(thread);
    await thread.warmUp().catch(async (cause) => {
      this.#threads.delete(thread);
      await thread.close();
      throw cause;
    });
    isWarm = true;
    this.#offer(thread);
  }
}
