import type { AgentMessage, ToolCall } from "../conversation/message.js";
import { messageOf } from "../errors.js";
import type { Answer, Judge, Question } from "../judge/judge.js";
import { withDeadline } from "./abortable.js";
import { type FittedPrefix, fitPrefix, fitState, type StateSize } from "./fit-state.js";
import type { Checkers, Step } from "./step.js";

export interface JudgeEvidence {
  state?: StateSize;
  judgeFailure?: string;
}

function prefixFor(step: Step, { bundle }: Checkers, judge: Judge): Promise<FittedPrefix> {
  return fitPrefix(step.history(), { policy: bundle?.policy, sortHints: bundle?.sortHints, now: step.now() }, judge);
}

/** Has the judge read the conversation. Never rejects: whatever is wrong, a check will meet it too, and report it. */
export async function readAhead(step: Step, checkers: Checkers, prefix = prefixFor): Promise<void> {
  const { judge } = checkers;
  if (!judge?.prefetch) return;
  try {
    const { text, boundaries } = await prefix(step, checkers, judge);
    await judge.prefetch(text, { boundaries, signal: step.signal });
  } catch {}
}

/** What the checks of one proposal share: its setting, the judge's view of the conversation, and the clock. */
export class Examination {
  readonly spent = { deriveMs: 0, judgeMs: 0 };
  #prefix: Promise<FittedPrefix> | undefined;

  constructor(
    readonly proposal: AgentMessage,
    readonly step: Step,
    readonly checkers: Checkers,
  ) {}

  async readAhead(): Promise<void> {
    if (!this.#prefix) await readAhead(this.step, this.checkers, () => this.#fittedPrefix());
  }

  timed<T>(stage: keyof Examination["spent"], work: Promise<T>): Promise<T> {
    const start = performance.now();
    return work.finally(() => {
      this.spent[stage] += performance.now() - start;
    });
  }

  /** Asks about the conversation followed by `ending`. A failure, in `read` too, is evidence and no exception. */
  async ask<T extends object>(
    ending: string,
    questions: Record<string, Question>,
    call: ToolCall | undefined,
    read: (answers: Record<string, Answer> | undefined) => T,
  ): Promise<Partial<T> & JudgeEvidence> {
    const judge = this.checkers.judge as Judge;
    this.step.signal?.throwIfAborted();
    const fitting = this.#fittedPrefix(); // an unreadable history throws here: that is the caller's fault, not the judge's
    const ask = async (signal: AbortSignal | undefined): Promise<T & JudgeEvidence> => {
      const prefix = await fitting;
      const { state, size } = await fitState(prefix, ending, call, judge);
      const { answers } = await judge.ask(
        { state, questions },
        { signal, boundaries: prefix.boundaries, answersOnly: true },
      );
      return { ...read(answers), state: size };
    };
    return this.timed("judgeMs", withDeadline(this.checkers.judgeTimeoutMs, this.step.signal, ask)).catch(
      (error) => ({ judgeFailure: messageOf(error) }) as Partial<T> & JudgeEvidence,
    );
  }

  #fittedPrefix(): Promise<FittedPrefix> {
    this.#prefix ??= prefixFor(this.step, this.checkers, this.checkers.judge as Judge);
    return this.#prefix;
  }
}
