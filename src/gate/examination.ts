import type { AgentMessage, ToolCall } from "../conversation/message.js";
import { messageOf } from "../errors.js";
import type { Answer, Judge, Question } from "../judge/judge.js";
import { withDeadline } from "./abortable.js";
import { fitState, type StateSize } from "./fit-state.js";
import type { Checkers, Step } from "./step.js";

export interface JudgeEvidence {
  state?: StateSize;
  judgeFailure?: string;
}

/** What the checks of one proposal share: its setting, the way to the judge, and the clock. */
export class Examination {
  readonly spent = { deriveMs: 0, judgeMs: 0 };

  constructor(
    readonly proposal: AgentMessage,
    readonly step: Step,
    readonly checkers: Checkers,
  ) {}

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
    const fitting = this.step.prefix(); // an unreadable history throws here: that is the caller's fault, not the judge's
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
}
