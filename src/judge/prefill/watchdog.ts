import { KevgateError } from "../../errors.js";
import type { NativeContext, Pass } from "../llama/addon.js";

const GRACE_MS = 60_000;
const TOLERATED_SLOWDOWN = 10;
/** Until a pass has been timed, assume a large model on a small CPU. */
const FIRST_MS_PER_TOKEN = 200;

/** Times every native call, and a pass against the one before it: a slow machine is no fault, and a hung one is. */
export class Watchdog {
  tokensRead = 0;
  /** Set while a call is overdue. */
  stall?: KevgateError;
  readonly context: NativeContext;
  private msPerToken = FIRST_MS_PER_TOKEN;
  private finishedMs = 0;
  private busySince?: number;

  constructor(
    watched: NativeContext,
    private readonly onStall: (error: KevgateError) => void,
  ) {
    this.context = {
      ...watched,
      run: (pass: Pass) => this.watch(() => watched.run(pass), pass.tokens.length),
      catchUp: () => this.watch(() => watched.catchUp()),
      saveCells: (...args) => this.watch(() => watched.saveCells(...args)),
      saveRecurrent: (...args) => this.watch(() => watched.saveRecurrent(...args)),
      restoreCells: (...args) => this.watch(() => watched.restoreCells(...args)),
      restoreRecurrent: (...args) => this.watch(() => watched.restoreRecurrent(...args)),
    };
  }

  /** It includes the call in flight, so that the difference of two readings is never more than the time between them. */
  get modelMs(): number {
    return this.finishedMs + (this.busySince === undefined ? 0 : performance.now() - this.busySince);
  }

  private async watch<T>(call: () => Promise<T>, tokens = 0): Promise<T> {
    const limit = GRACE_MS + TOLERATED_SLOWDOWN * this.msPerToken * tokens;
    const timer = setTimeout(() => {
      this.stall = new KevgateError(
        `the judge has hung: one call to llama.cpp took over ${Math.round(limit / 1000)} s`,
      );
      this.onStall(this.stall);
    }, limit);
    const started = performance.now();
    this.busySince = started;
    try {
      const result = await call();
      if (tokens > 0) this.msPerToken = (performance.now() - started) / tokens;
      this.tokensRead += tokens;
      return result;
    } finally {
      this.finishedMs = this.modelMs;
      this.busySince = undefined;
      clearTimeout(timer);
      this.stall = undefined;
    }
  }
}
