import { KevgateError } from "../../errors.js";
import type { NativeContext, Pass } from "../llama/addon.js";

const GRACE_MS = 60_000;
const TOLERATED_SLOWDOWN = 10;
/** Until a pass has been timed, assume a large model on a small CPU. */
const FIRST_MS_PER_TOKEN = 200;

/** Times every pass against the one before it, so that a slow machine is no fault and a hung backend is one. */
export class Watchdog {
  tokensRead = 0;
  modelMs = 0;
  /** Set while a pass is overdue. */
  stall?: KevgateError;
  readonly context: NativeContext;
  private msPerToken = FIRST_MS_PER_TOKEN;

  constructor(
    private readonly watched: NativeContext,
    private readonly onStall: (error: KevgateError) => void,
  ) {
    this.context = {
      ...watched,
      run: this.timed((pass) => this.run(pass)),
      saveCells: this.timed(watched.saveCells),
      saveRecurrent: this.timed(watched.saveRecurrent),
      restoreCells: this.timed(watched.restoreCells),
      restoreRecurrent: this.timed(watched.restoreRecurrent),
    };
  }

  private timed<Args extends unknown[], T>(call: (...args: Args) => Promise<T>): (...args: Args) => Promise<T> {
    return (...args) => {
      const started = performance.now();
      return call(...args).finally(() => {
        this.modelMs += performance.now() - started;
      });
    };
  }

  private async run(pass: Pass): Promise<Float32Array> {
    const { length } = pass.tokens;
    const limit = GRACE_MS + TOLERATED_SLOWDOWN * this.msPerToken * length;
    const timer = setTimeout(() => {
      this.stall = new KevgateError(`the judge has hung: ${length} tokens took over ${Math.round(limit / 1000)} s`);
      this.onStall(this.stall);
    }, limit);
    const started = performance.now();
    try {
      const rows = await this.watched.run(pass);
      this.msPerToken = (performance.now() - started) / length;
      this.tokensRead += length;
      return rows;
    } finally {
      clearTimeout(timer);
      this.stall = undefined;
    }
  }
}
