import { isDeepStrictEqual } from "node:util";
import { readNow } from "../../conversation/time.js";
import type { JudgeOptions } from "../../gate/open-judge.js";
import { type GateOptions, isJudge } from "../../gate/options.js";
import type { Judge } from "../../judge/judge.js";
import { sum } from "../../sum.js";
import { openStoredJudge, type StoreOptions } from "./open-stored-judge.js";
import { Replayer } from "./replayer.js";
import type { ReplaySummary } from "./result.js";
import type { StoredJudge } from "./stored-judge.js";

/** The gate's options that bear on a single check. */
export type ReplayedGateOptions = Pick<
  GateOptions,
  | "bundle"
  | "bundleSha256"
  | "policy"
  | "judge"
  | "tools"
  | "preset"
  | "roles"
  | "disable"
  | "threshold"
  | "calibration"
  | "skipJudgeWhenFlagged"
  | "judgeTimeoutMs"
  | "control"
  | "log"
>;

export interface ContestOptions extends ReplayedGateOptions, StoreOptions {
  /** The time of every conversation. By default an episode's own, else the bundle's, else the clock. */
  now?: Date | string;
  /** A second gate to compare with, as what differs from the first. It writes no log. */
  against?: ReplayedGateOptions;
}

type Choice = JudgeOptions | Judge;
const isSame = (a: Choice, b: Choice): boolean => (isJudge(a) ? a === b : isDeepStrictEqual(a, b));

/** The gate of a replay, the one that it is compared with, and their judges. One judge serves both where it can. */
export class Contestants {
  readonly first: Replayer;
  readonly second: Replayer | undefined;
  readonly comparesJudges: boolean;
  readonly #opening: { choice: Choice; judge: Promise<StoredJudge> }[] = [];

  constructor({ now, against, answers, forgetAnswers, onJudge, ...gate }: ContestOptions) {
    const open = (choice: Choice): Promise<StoredJudge> => {
      const known = this.#opening.find((earlier) => isSame(earlier.choice, choice));
      const judge = known?.judge ?? openStoredJudge(choice, { answers, forgetAnswers, onJudge });
      if (!known) this.#opening.push({ choice, judge });
      return judge;
    };
    const moment = now === undefined ? undefined : readNow(now);
    this.comparesJudges = against?.judge !== undefined;
    this.first = new Replayer(gate, moment, open);
    // The pin is of the first gate's bundle.
    const bundleSha256 = against?.bundle === undefined ? gate.bundleSha256 : undefined;
    this.second = against && new Replayer({ ...gate, bundleSha256, ...against, log: undefined }, moment, open);
  }

  get #judges(): StoredJudge[] {
    return [...new Set([this.first.judge, this.second?.judge])].filter((judge) => judge !== undefined);
  }

  get requests(): ReplaySummary["requests"] {
    const total = (kind: "asked" | "stored"): number => sum(this.#judges.map(({ requests }) => requests[kind]));
    return { asked: total("asked"), stored: total("stored") };
  }

  get notes(): string[] {
    return this.#judges.flatMap(({ source, store, requests }) => {
      const notes = [
        store.failure && `The judge's answers could not be stored in ${store.path}: ${store.failure}`,
        source.isReplaced && `${source.info?.model} answers otherwise than before, so its stored answers were deleted.`,
        store.hadAnswers &&
          requests.stored > 0 &&
          !source.sha256 &&
          `Stored answers of ${source.info?.model} were used. If another model runs there now, give --forget-answers.`,
      ];
      return notes.filter((note) => typeof note === "string");
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.first.close(), this.second?.close()]);
    for (const { source } of this.#judges) await source.close?.();
  }
}
