import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import type { JudgeIdentity } from "../bundle/calibration.js";
import type { AgentMessage } from "../conversation/message.js";
import { abortable } from "../deadline.js";
import { KevgateError, messageOf } from "../errors.js";
import { appliedIn, nameOf } from "./calibration.js";
import { type DecisionContext, decide } from "./decide.js";
import { logDecision } from "./decision-log.js";
import { gatherEvidence } from "./evidence.js";
import { Examination } from "./examination.js";
import { type Action, RECORD_VERSION } from "./record.js";
import { listedName } from "./roles.js";
import type { Checkers, Step } from "./step.js";
import { type Check, type Subject, subjectsOf } from "./trigger.js";
import type { Verdict } from "./verdict.js";

const MAX_BACKLOG = 1000;

export interface Checked {
  verdict: Verdict;
  /** Some of the proposal was let through for its spent budget. */
  isWaived: boolean;
  /** Logs the check, once it is known what becomes of the proposal. */
  record(action: Action): Promise<void>;
}

export interface Occasion {
  /** Counts from 0. */
  attempt: number;
  /** Checks that are not made any more. */
  waived?: readonly Check[];
  /** The verdict's. The default is a new one. */
  id?: string | undefined;
}

/** Takes one proposal from trigger to verdict: at once or, in shadow mode, behind the caller's back. */
export class Checker {
  /** Shadow checks run one at a time, so that an enforced one never has more than one of them ahead of it. */
  #shadowed: Promise<void> = Promise.resolve();
  readonly shadowChecks = { waiting: 0, lost: 0 };
  readonly #closed = new AbortController();

  constructor(
    readonly checkers: Checkers,
    readonly identity?: JudgeIdentity,
  ) {
    setMaxListeners(0, this.#closed.signal); // one for each request to the judge
  }

  get context(): DecisionContext {
    const { bundle, judge, preset, threshold } = this.checkers;
    return { bundle, preset, threshold, judgeName: judge && nameOf(judge) };
  }

  /** `read` may throw for a request that cannot be read, which a gate that only watches must not pass on. */
  async check(read: () => [AgentMessage, Step], { attempt, waived = [], id }: Occasion): Promise<Checked> {
    const start = performance.now();
    const { shadow, bundle } = this.checkers;
    const isShadowed = ({ call }: Subject): boolean =>
      shadow === true ||
      (Array.isArray(shadow) &&
        !!call &&
        [call.name, listedName(call.name, bundle)].some((name) => shadow.includes(name)));
    let subjects: Subject[] = [];
    let examination: Examination | undefined;
    try {
      this.assertOpen();
      const [proposal, step] = read();
      step.signal?.throwIfAborted();
      subjects = subjectsOf(proposal, step, this.checkers);
      examination = new Examination(proposal, step, this.checkers, this.#closed.signal);
      const watched = subjects.filter(isShadowed);
      const shadowId = shadow === true ? id : id && `${id}-${attempt + 1}-shadow`;
      // The caller's signal ends with its request, which has gone on without us.
      if (watched.length > 0)
        this.#watch(
          watched,
          attempt,
          new Examination(proposal, { ...step, signal: undefined }, this.checkers, this.#closed.signal),
          shadowId,
        );
    } catch (error) {
      if (shadow !== true) throw error;
      this.#lose(error);
    }
    const enforced = subjects.filter((subject) => !isShadowed(subject));
    const due = enforced.filter(({ check }) => !waived.includes(check));
    const checked = await this.#examine(due, attempt, enforced.length > 0 ? examination : undefined, start, id);
    if (enforced.length < subjects.length)
      checked.verdict.notes.push("Shadow mode: see the decision log for what was found.");
    if (due.length < enforced.length)
      checked.verdict.notes.push("The budget is spent, so the paper preset does not check this proposal.");
    return { ...checked, isWaived: due.length < enforced.length };
  }

  assertOpen(): void {
    this.#closed.signal.throwIfAborted();
  }

  /** Shadow checks are finished first, since nothing else would ever record them. */
  async close(): Promise<void> {
    while (this.shadowChecks.waiting > 0) await this.#shadowed;
    this.#closed.abort(new KevgateError("the gate is closed"));
  }

  #watch(subjects: readonly Subject[], attempt: number, examination: Examination, id?: string): void {
    if (this.shadowChecks.waiting >= MAX_BACKLOG) return void this.#lose(`${MAX_BACKLOG} are waiting already`);
    this.shadowChecks.waiting++;
    this.#shadowed = this.#shadowed
      .then(() => setImmediate())
      .then(() => this.#examine(subjects, attempt, examination, performance.now(), id))
      .then(({ record }) => record("shadowed"))
      .catch((error) => this.#lose(error))
      .finally(() => this.shadowChecks.waiting--);
  }

  #lose(error: unknown): void {
    this.shadowChecks.lost++;
    process.emitWarning(`a shadow check was not recorded: ${messageOf(error)}`, "KevgateWarning");
  }

  /** Without an examination nothing was triggered, and there is nothing to record. */
  async #examine(
    subjects: readonly Subject[],
    attempt: number,
    examination: Examination | undefined,
    start: number,
    id: string = randomUUID(),
  ): Promise<Omit<Checked, "isWaived">> {
    const { bundle, preset, control, threshold, log, onDecision } = this.checkers;
    const evidence = examination
      ? await abortable(gatherEvidence(subjects, attempt, examination), examination.step.signal)
      : [];
    // Work that closing cut short is no evidence.
    if (examination) this.assertOpen();
    const decision = decide(evidence, this.context);
    const timings = { totalMs: performance.now() - start, deriveMs: 0, judgeMs: 0, ...examination?.spent };
    const verdict = { id, ...decision, timings };
    const record = async (action: Action): Promise<void> => {
      if (!examination || !(log || onDecision)) return;
      const { id, outcome, findings, notes } = verdict;
      const [time, now] = [new Date().toISOString(), new Date(examination.step.now().ms).toISOString()];
      const by = {
        bundle: bundle && { name: bundle.name, sha256: bundle.hash },
        judge: this.identity,
      };
      const result = { attempt: attempt + 1, outcome, action, findings, notes, evidence, timings };
      const settings = { preset, control, threshold, calibration: appliedIn(bundle) };
      await logDecision({ version: RECORD_VERSION, id, time, now, ...by, ...settings, ...result }, this.checkers);
    };
    return { verdict, record };
  }
}
