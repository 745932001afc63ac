import { probabilitiesOf, probabilityOfYes } from "../../gate/questions.js";
import type { Answer, AskOptions, Judge, JudgeRequest, JudgeResponse, Question } from "../../judge/judge.js";
import { type AnswerStore, keyOf, type RequestTime } from "./answer-store.js";

/** Undefined for a request that failed, and for one whose answers were not all given at one time. */
export type Timed = (RequestTime & { isStored: boolean }) | undefined;

/** All that is known of a judge before it is opened. */
export interface JudgeSource extends Pick<Judge, "info" | "close"> {
  sha256?: string;
  fingerprint?: number[];
  countsTokens: boolean;
  /** Another model was found behind the address. */
  isReplaced?: boolean;
  /** Gives the same judge each time. */
  open(): Promise<Judge>;
}

interface Asked {
  id: string;
  key: string;
  question: Question;
}

/** The gate asks for yes or no and for choices, and reads only their probabilities. */
const optionsOf = (question: Question): string[] => Object.keys(question.criteria ?? {});

function pack({ id, question }: Asked, { answers }: JudgeResponse): number[] {
  if (question.type === "noul") return [probabilityOfYes(answers, id)];
  return Object.values(probabilitiesOf(answers, id, optionsOf(question)));
}

function unpack({ question }: Asked, stored: readonly number[] = []): Answer {
  if (question.type === "noul") return { type: "noul", noul: stored[0] } as Answer;
  const probabilities = Object.fromEntries(optionsOf(question).map((option, index) => [option, stored[index]]));
  return { type: "choice", probabilities } as Answer;
}

/**
 * Answers from the store, and opens the judge only for what is not there. It reads nothing ahead, which would need the
 * model: the boundaries of each request are what the judge's cache goes by.
 */
export class StoredJudge {
  readonly requests = { asked: 0, stored: 0 };
  /** The gate takes any failure for that of one check, but without a model there is nothing to replay. */
  openFailure: unknown;
  readonly #inHand = new Set<{ atOnce: number }>();

  constructor(
    readonly source: JudgeSource,
    readonly store: AnswerStore,
  ) {}

  /** A judge for the gate, which adds each request's time to `times`. */
  timedInto(times: Timed[]): Judge {
    const { info, sha256, fingerprint, countsTokens } = this.source;
    const ask = async (request: JudgeRequest, options?: AskOptions): Promise<JudgeResponse> => {
      const place = times.push(undefined) - 1;
      const { answers, time } = await this.#ask(request, options);
      times[place] = time;
      return { answers };
    };
    return {
      info,
      ask,
      sha256: sha256 === undefined ? undefined : async () => sha256,
      fingerprint: fingerprint && (async () => fingerprint),
      countTokens: countsTokens ? (text) => this.#countTokens(text) : undefined,
    };
  }

  async #ask(request: JudgeRequest, options?: AskOptions): Promise<JudgeResponse & { time: Timed }> {
    const state = keyOf(request.state);
    const all = Object.entries(request.questions).map(([id, question]) => ({ id, question, key: keyOf(question) }));
    const missing = all.filter(({ key }) => !this.store.answer(state, key));
    this.requests[missing.length > 0 ? "asked" : "stored"]++;
    if (missing.length > 0) {
      const questions = Object.fromEntries(missing.map(({ id, question }) => [id, question]));
      const { response, ...time } = await this.#timed({ ...request, questions }, options);
      const answers = Object.fromEntries(missing.map((asked) => [asked.key, pack(asked, response)]));
      this.store.add({ state, answers, ...time });
    }
    const time = this.store.time(state, [...new Set(all.map(({ key }) => key))]);
    return {
      answers: Object.fromEntries(all.map((asked) => [asked.id, unpack(asked, this.store.answer(state, asked.key))])),
      time: time && { ...time, isStored: missing.length === 0 },
    };
  }

  /** The clock starts once the model is loaded. */
  async #timed(request: JudgeRequest, options?: AskOptions): Promise<RequestTime & { response: JudgeResponse }> {
    const judge = await this.#open();
    const load = { atOnce: 0 };
    this.#inHand.add(load);
    for (const each of this.#inHand) each.atOnce = Math.max(each.atOnce, this.#inHand.size);
    const start = performance.now();
    try {
      const response = await judge.ask(request, options);
      return { response, ms: Math.round((performance.now() - start) * 10) / 10, ...load };
    } finally {
      this.#inHand.delete(load);
    }
  }

  async #countTokens(text: string): Promise<number> {
    const key = keyOf(text);
    if (this.store.tokens(key) === undefined)
      this.store.add({ text: key, tokens: (await (await this.#open()).countTokens?.(text)) as number });
    return this.store.tokens(key) as number;
  }

  #open(): Promise<Judge> {
    return this.source.open().catch((error) => {
      this.openFailure = error;
      throw error;
    });
  }
}
