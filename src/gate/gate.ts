import type { Bundle, ToolRole } from "../bundle/bundle.js";
import type { JudgeIdentity } from "../bundle/calibration.js";
import type { AgentMessage } from "../conversation/message.js";
import { type ChatMessage, readProposal } from "../conversation/openai.js";
import { InputError } from "../errors.js";
import type { Judge, JudgeInfo } from "../judge/judge.js";
import { calibratedFor } from "./calibration.js";
import { Checker } from "./checker.js";
import { type DecisionContext, decide } from "./decide.js";
import type { GuardRequest, GuardResult, Propose } from "./guard-types.js";
import { guard } from "./loop.js";
import { type DecisionRecord, readRecord } from "./record.js";
import { roleOf } from "./roles.js";
import { type Checkers, type ReadSetting, type Step, stepOfRequest, stepOfSetting } from "./step.js";
import type { Decision, Verdict } from "./verdict.js";

export interface CheckRequest extends GuardRequest {
  /** The assistant message that the agent wants to send. It is not among `messages`. */
  proposal: ChatMessage;
}

export type PrefetchRequest = Pick<GuardRequest, "messages" | "now" | "signal">;

export interface Gate {
  /** The model and its backend. Undefined for a code-only gate, and for a judge that does not say. */
  readonly judgeInfo: JudgeInfo | undefined;
  /** Whether the whole gate only watches. */
  readonly shadow: boolean;
  /** Checks one proposal. Rejects only for an unreadable request, an abort, a closed gate or a log that fails. */
  check(request: CheckRequest): Promise<Verdict>;
  /** Asks `propose` for the agent's next message until one can be committed. */
  guard<Proposal extends ChatMessage, Message extends ChatMessage = ChatMessage>(
    request: GuardRequest<Message>,
    propose: Propose<Proposal, Message>,
  ): Promise<GuardResult<Proposal>>;
  /** Has the judge read the conversation while the agent's LLM thinks. It need not be awaited, and never rejects. */
  prefetch(request: PrefetchRequest): Promise<void>;
  /** Decides a logged check again from its evidence, under this gate's rules. It runs neither code nor model. */
  redecide(record: DecisionRecord): Decision;
  close(): Promise<void>;
}

interface Provenance {
  ownsJudge?: boolean;
  identity?: JudgeIdentity;
  /** The bundle as it was loaded. A logged check may be another judge's. */
  uncalibrated?: Bundle;
}

export class DecisionGate implements Gate {
  readonly #checker: Checker;
  readonly #uncalibrated: Bundle | undefined;
  readonly #ownsJudge: boolean;
  #closing: Promise<unknown> | undefined;

  constructor(checkers: Checkers, { ownsJudge = false, identity, uncalibrated = checkers.bundle }: Provenance = {}) {
    this.#uncalibrated = uncalibrated;
    this.#checker = new Checker(checkers, identity);
    this.#ownsJudge = ownsJudge;
  }

  get bundle(): Bundle | undefined {
    return this.#checker.checkers.bundle;
  }

  get judgeInfo(): JudgeInfo | undefined {
    return this.#checker.checkers.judge?.info;
  }

  get shadow(): boolean {
    return this.#checker.checkers.shadow === true;
  }

  get shadowChecks(): Readonly<Checker["shadowChecks"]> {
    return this.#checker.shadowChecks;
  }

  /** What this gate's own checks are decided under. */
  get context(): DecisionContext {
    return this.#checker.context;
  }

  /** What a logged check is decided under again: today's bundle, and the record's settings unless this gate has its own. */
  contextOf({ preset, threshold, judge, calibration, bundle: logged }: DecisionRecord): DecisionContext {
    const wasTurnedOff = !calibration && logged?.sha256 === this.bundle?.hash;
    const applies = this.#checker.checkers.calibration ?? !wasTurnedOff;
    const bundle = calibratedFor(this.#uncalibrated, applies ? judge : undefined);
    return { bundle, preset, threshold: this.#checker.checkers.threshold ?? threshold, judgeName: judge?.model };
  }

  /** This gate with a wrapper in its judge's place. It shares all else, so it is never closed itself. */
  through(judge: Judge): DecisionGate {
    const provenance = { identity: this.#checker.identity, uncalibrated: this.#uncalibrated };
    return new DecisionGate({ ...this.#checker.checkers, judge }, provenance);
  }

  check(request: CheckRequest): Promise<Verdict> {
    return this.#checkOnce(
      () => [readProposal(request.proposal), stepOfRequest(request, this.#checker.checkers)],
      request?.id,
    );
  }

  /** `check` for callers that have read the conversation already. */
  checkRead(proposal: AgentMessage, setting: ReadSetting): Promise<Verdict> {
    return this.#checkOnce(() => [proposal, stepOfSetting(setting, this.#checker.checkers)]);
  }

  roleOf(tool: string, setting: ReadSetting): ToolRole {
    return roleOf(tool, stepOfSetting(setting, this.#checker.checkers), this.#checker.checkers);
  }

  guard<Proposal extends ChatMessage, Message extends ChatMessage = ChatMessage>(
    request: GuardRequest<Message>,
    propose: Propose<Proposal, Message>,
  ): Promise<GuardResult<Proposal>> {
    // What a retry adds is in OpenAI's chat format, as the caller's messages are.
    return guard(this.#checker, request, propose as Propose<Proposal>);
  }

  async prefetch(request: PrefetchRequest): Promise<void> {
    if (Array.isArray(request?.messages) && !this.#closing)
      await stepOfRequest(request, this.#checker.checkers).readAhead();
  }

  redecide(given: DecisionRecord): Decision {
    const { evidence, bundle: logged } = readRecord(given);
    const { bundle } = this.#checker.checkers;
    if (logged && logged.name !== bundle?.name)
      throw new InputError(`the record is of the bundle "${logged.name}", which this gate has not loaded`);
    const decision = decide(evidence, this.contextOf(given));
    if (logged?.sha256 !== bundle?.hash)
      decision.notes.push("The bundle has changed since: its rules are today's, and the evidence is as logged.");
    return decision;
  }

  async close(): Promise<void> {
    const { sandbox, judge } = this.#checker.checkers;
    this.#closing ??= this.#checker
      .close()
      .then(() => Promise.all([sandbox?.close(), this.#ownsJudge && judge?.close?.()]));
    await this.#closing;
  }

  async #checkOnce(read: () => [AgentMessage, Step], id?: string): Promise<Verdict> {
    const { verdict, record } = await this.#checker.check(read, { attempt: 0, id });
    await record("checked");
    return verdict;
  }
}
