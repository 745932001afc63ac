import type { Judge } from "../judge/judge.js";
import type { NativeJudge } from "../judge/loaded-judge.js";

/** The server's one judge. It outlives every gate that asks it, and knows how many requests wait for it. */
export class SharedJudge {
  /** What a gate gets, with no means to close it. */
  readonly lent: Judge;
  readonly #judge: Judge;
  #waiting = 0;

  constructor(judge: Judge) {
    this.#judge = judge;
    this.lent = {
      info: judge.info,
      ask: (request, options) => this.#counted(judge.ask(request, options)),
      prefetch: judge.prefetch?.bind(judge),
      countTokens: judge.countTokens?.bind(judge),
      fingerprint: judge.fingerprint?.bind(judge),
      sha256: judge.sha256?.bind(judge),
    };
  }

  get waiting(): number {
    return this.#waiting;
  }

  /** Only a model in this process has them. */
  get stats(): NativeJudge["stats"] | undefined {
    return (this.#judge as Partial<NativeJudge>).stats;
  }

  get isHung(): boolean {
    try {
      (this.#judge as Partial<NativeJudge>).requireWorking?.();
      return false;
    } catch {
      return true;
    }
  }

  async close(): Promise<void> {
    await this.#judge.close?.();
  }

  #counted<T>(work: Promise<T>): Promise<T> {
    this.#waiting++;
    return work.finally(() => this.#waiting--);
  }
}
