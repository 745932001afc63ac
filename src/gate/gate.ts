import type { Bundle } from "../bundle/bundle.js";
import { type ChatMessage, readMessages, readProposal } from "../conversation/openai.js";
import { inZone, readNow } from "../conversation/time.js";
import { readTools, type ToolSchemas } from "../conversation/tools.js";
import { KevgateError } from "../errors.js";
import type { JudgeInfo } from "../judge/judge.js";
import { abortable } from "./abortable.js";
import { decide } from "./decide.js";
import { type Checkers, gatherEvidence, readAhead, type Step } from "./evidence.js";
import { renderPrefix, type StatePrefix } from "./state.js";
import type { Verdict } from "./verdict.js";

export interface CheckRequest {
  /** The conversation so far, without the proposal. */
  messages: readonly ChatMessage[];
  /** The assistant message that the agent wants to send. */
  proposal: ChatMessage;
  /** The agent's tool definitions, if not those that the gate was created with. */
  tools?: readonly object[] | undefined;
  /** A Date or ISO text. The default is the clock. */
  now?: Date | string | undefined;
  signal?: AbortSignal | undefined;
}

export type PrefetchRequest = Pick<CheckRequest, "messages" | "now" | "signal">;

export interface Gate {
  /** The model and its backend. Undefined for a code-only gate, and for a judge that does not say. */
  readonly judgeInfo: JudgeInfo | undefined;
  /** Checks every write of a proposal. Rejects only for a request that cannot be read, an abort or a closed gate. */
  check(request: CheckRequest): Promise<Verdict>;
  /** Has the judge read the conversation while the agent's LLM thinks. It need not be awaited, and never rejects. */
  prefetch(request: PrefetchRequest): Promise<void>;
  close(): Promise<void>;
}

export class WriteGate implements Gate {
  readonly #checkers: Checkers;
  readonly #tools: ToolSchemas | undefined;
  readonly #ownsJudge: boolean;
  #closing: Promise<unknown> | undefined;

  constructor(checkers: Checkers, tools: ToolSchemas | undefined, ownsJudge: boolean) {
    this.#checkers = checkers;
    this.#tools = tools;
    this.#ownsJudge = ownsJudge;
  }

  get bundle(): Bundle {
    return this.#checkers.bundle;
  }

  get judgeInfo(): JudgeInfo | undefined {
    return this.#checkers.judge?.info;
  }

  async check({ messages, proposal, tools, now, signal }: CheckRequest): Promise<Verdict> {
    const start = performance.now();
    const step = { history: readMessages(messages), proposal: readProposal(proposal), now: readNow(now), signal };
    return this.checkStep({ ...step, tools: tools == null ? undefined : readTools(tools) }, start);
  }

  /** `check` for callers that have read the conversation already. */
  async checkStep(step: Step, start: number = performance.now()): Promise<Verdict> {
    const { bundle, preset, judge } = this.#checkers;
    step.signal?.throwIfAborted();
    this.#assertOpen();
    const now = inZone(step.now, bundle.timeZone);
    const gathering = gatherEvidence({ ...step, now, tools: step.tools ?? this.#tools }, this.#checkers);
    const { evidence, ...spent } = await abortable(gathering, step.signal);
    // Work that closing cut short is no evidence.
    this.#assertOpen();
    const decision = decide(evidence, { bundle, preset, judgeName: judge && (judge.info?.model ?? "this judge") });
    return { ...decision, timings: { totalMs: performance.now() - start, ...spent } };
  }

  async prefetch(request: PrefetchRequest): Promise<void> {
    const { bundle, judge } = this.#checkers;
    const { policy, sortHints, timeZone } = bundle;
    if (!judge?.prefetch || !policy || this.#closing) return;
    const render = async (): Promise<StatePrefix> => {
      const now = inZone(readNow(request.now), timeZone);
      return renderPrefix(readMessages(request.messages), { policy, sortHints, now });
    };
    await readAhead(judge, render(), request?.signal);
  }

  async close(): Promise<void> {
    const { sandbox, judge } = this.#checkers;
    this.#closing ??= Promise.all([sandbox.close(), this.#ownsJudge && judge?.close?.()]);
    await this.#closing;
  }

  #assertOpen(): void {
    if (this.#closing) throw new KevgateError("the gate is closed");
  }
}
