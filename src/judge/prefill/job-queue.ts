import { OverloadError } from "../../errors.js";
import { sharedLength } from "../tokens.js";
import type { Prompt, Rows } from "./prompt.js";

export interface Job {
  readonly prompt: Prompt;
  /** Filled in as branches are answered. */
  readonly rows: (Float32Array[] | undefined)[];
  readonly due: number;
  isSettled: boolean;
  hasTriedDisk: boolean;
  finish(): void;
  fail(error: unknown): void;
}

/** The prompts that wait for the model, in the order in which they are served. */
export class JobQueue {
  private readonly checks = new Set<Job>();
  private readonly readAheads = new Set<Job>();

  constructor(private readonly limit: number) {}

  get length(): number {
    return this.checks.size;
  }

  /** Read-aheads run only while no check waits. */
  ordered(): Job[] {
    return this.checks.size > 0 ? [...this.checks].sort((a, b) => a.due - b.due) : [...this.readAheads];
  }

  /** A lower `due` is served first. The promise rejects as soon as the signal aborts. */
  add(prompt: Prompt, due: number, signal?: AbortSignal): Promise<Rows> {
    signal?.throwIfAborted();
    const line = prompt.branches.length > 0 ? this.checks : this.readAheads;
    if (line === this.checks && line.size >= this.limit) {
      throw new OverloadError(`the judge is overloaded: ${line.size} requests are waiting already. Try again later`);
    }
    for (const earlier of this.readAheads) {
      const { prefix } = earlier.prompt;
      const isOvertaken = sharedLength(prefix, prompt.prefix) === prefix.length;
      if (isOvertaken || (line === this.readAheads && line.size >= this.limit)) earlier.finish();
    }
    return new Promise((resolve, reject) => {
      const abort = (): void => job.fail(signal?.reason);
      const leave = (): void => {
        job.isSettled = true;
        line.delete(job);
        signal?.removeEventListener("abort", abort);
      };
      const job: Job = {
        prompt,
        due,
        rows: prompt.branches.map(() => undefined),
        isSettled: false,
        hasTriedDisk: false,
        finish() {
          leave();
          resolve(job.rows as Rows);
        },
        fail(error) {
          leave();
          reject(error);
        },
      };
      signal?.addEventListener("abort", abort);
      line.add(job);
    });
  }

  failAll(error: unknown): void {
    for (const job of [...this.checks, ...this.readAheads]) job.fail(error);
  }
}
