import { type AgentMessage, lengthOf, type ToolCall } from "../conversation/message.js";
import { patienceMs, withDeadline } from "../deadline.js";
import { messageOf } from "../errors.js";
import type { Answer, Judge, Question } from "../judge/judge.js";
import { sum } from "../sum.js";
import { fitState, mostCharacters, type StateSize } from "./state/fit.js";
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
    private readonly closed: AbortSignal,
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
    const ask = async (signal: AbortSignal): Promise<T & JudgeEvidence> => {
      const prefix = await fitting;
      const { state, size } = await fitState(prefix, ending, call, judge);
      const { answers } = await judge.ask(
        { state, questions },
        { signal, boundaries: prefix.boundaries, answersOnly: true },
      );
      return { ...read(answers), state: size };
    };
    const milliseconds = this.#deadlineMs(ending, Object.keys(questions).length);
    const deadline = { milliseconds, message: `it did not answer within ${milliseconds} ms` };
    return this.timed("judgeMs", withDeadline(deadline, [this.step.signal, this.closed], ask)).catch(
      (error) => ({ judgeFailure: messageOf(error) }) as Partial<T> & JudgeEvidence,
    );
  }

  #deadlineMs(ending: string, questions: number): number {
    const { judge, judgeTimeoutMs, isCallersJudge, bundle } = this.checkers;
    if (judgeTimeoutMs !== undefined || !isCallersJudge) return judgeTimeoutMs ?? Infinity;
    const texts = [...(bundle?.policy?.lines ?? []), ending];
    const characters = sum(texts.map(({ length }) => length)) + sum(this.step.history().map(lengthOf));
    return patienceMs(Math.min(characters, mostCharacters(judge as Judge)), questions);
  }
}
