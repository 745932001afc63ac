import { activeChecks } from "../bundle/coverage.js";
import { messageOf } from "../errors.js";
import { openGate } from "../gate/create.js";
import type { DecisionGate } from "../gate/gate.js";
import type { JudgeOptions } from "../gate/open-judge.js";
import type { GateOptions } from "../gate/options.js";
import type { Judge } from "../judge/judge.js";
import { counted } from "../text.js";
import { SharedJudge } from "./shared-judge.js";
import { changesOf, fingerprintOf } from "./watch.js";

export interface LiveGateOptions {
  gate: GateOptions;
  openJudge(options: JudgeOptions): Promise<Judge>;
  /** Tells the operator. */
  say(message: string): void;
}

/** A gate, and how many hold it open: its requests, and the server while it is the current one. */
interface Generation {
  gate: DecisionGate;
  holders: number;
}

/** The gate for the bundle as it is on disk. Each version gets a gate of its own, and all share one judge. */
export class LiveGate {
  judge: SharedJudge | undefined;
  /** The bundle on disk does not load, so an earlier one is serving. */
  isStale = false;
  readonly #options: LiveGateOptions;
  readonly #stop = new AbortController();
  #current: Generation | undefined;
  #watching: Promise<void> | undefined;
  #closing: Promise<unknown> = Promise.resolve();

  constructor(options: LiveGateOptions) {
    this.#options = options;
  }

  /** Undefined until the model has loaded. */
  get gate(): DecisionGate | undefined {
    return this.#current?.gate;
  }

  async open(): Promise<void> {
    const fingerprint = await fingerprintOf(this.#options.gate);
    this.#install(await this.#load());
    if (this.#options.gate.bundle !== undefined) this.#watching = this.#watch(fingerprint);
  }

  /** Keeps the current gate open until the function that it returns is called. */
  hold(): () => void {
    const generation = this.#current as Generation;
    generation.holders++;
    return () => this.#release(generation);
  }

  /** For when no request is left. It waits for shadow checks, and so for their records. */
  async close(): Promise<void> {
    this.#stop.abort();
    await this.#watching;
    this.#install(undefined);
    await this.#closing;
    await this.judge?.close();
  }

  #load(): Promise<DecisionGate> {
    return openGate(this.#options.gate, async (options) => {
      this.judge ??= new SharedJudge(await this.#options.openJudge(options));
      return this.judge.lent;
    });
  }

  #install(gate: DecisionGate | undefined): void {
    const old = this.#current;
    this.#current = gate && { gate, holders: 1 };
    if (old) this.#release(old);
  }

  #release(generation: Generation): void {
    if (--generation.holders === 0) this.#closing = Promise.allSettled([this.#closing, generation.gate.close()]);
  }

  async #watch(known: string): Promise<void> {
    const { gate: options, say } = this.#options;
    for await (const fingerprint of changesOf(options, known, this.#stop.signal)) {
      try {
        const gate = await this.#load();
        // Files that changed while they were read may be of two versions. The next round takes the later one.
        if (fingerprint !== (await fingerprintOf(options))) {
          await gate.close();
          continue;
        }
        const before = checksIn(this.gate);
        this.#install(gate);
        this.isStale = false;
        say(`Now serving ${nameOf(gate)}, with ${counted(checksIn(gate), "check")} where there were ${before}`);
      } catch (error) {
        this.isStale = true;
        say(`Still serving ${nameOf(this.gate)}, because ${messageOf(error)}`);
      }
    }
  }
}

const nameOf = (gate: DecisionGate | undefined): string =>
  `the bundle ${gate?.bundle?.name} (${gate?.bundle?.hash.slice(0, 12)})`;

/** A file that was saved in part can still load, and this is where it shows. */
const checksIn = (gate: DecisionGate | undefined): number => (gate?.bundle ? activeChecks(gate.bundle).length : 0);
