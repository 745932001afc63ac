// What one judge has answered, as JSON Lines. Texts are known by their hashes, so no transcript reaches the file.

import { createReadStream } from "node:fs";
import { rm } from "node:fs/promises";
import { createInterface } from "node:readline";
import { z } from "zod";
import { appendLine } from "../../append-line.js";
import { jsonOrUndefined } from "../../conversation/shape.js";
import { InputError, messageOf } from "../../errors.js";
import type { JudgeInfo } from "../../judge/judge.js";
import { sha256Of } from "../../sha256.js";

/** Raise it too when a model's answer to the same texts changes, as with a new prompt for chat models. */
const VERSION = 1;

const probabilities = z.array(z.number().min(0).max(1));
const count = z.int().nonnegative();
const entry = z.union([
  z.object({ state: z.string(), answers: z.record(z.string(), probabilities), ms: z.number(), atOnce: count }),
  z.object({ text: z.string(), tokens: count }),
  z.object({
    opened: z.string(),
    info: z.object({
      model: z.string(),
      backend: z.string().optional(),
      contextTokens: count.optional(),
      validatedContext: count.optional(),
    }),
  }),
]);
type Entry = z.infer<typeof entry>;

export interface RequestTime {
  ms: number;
  /** The most requests that the judge had in hand meanwhile. */
  atOnce: number;
}

export const keyOf = (value: unknown): string => sha256Of(JSON.stringify(value)).slice(0, 32);
const requestKey = (state: string, questions: readonly string[]): string => keyOf([state, questions.toSorted()]);

export class AnswerStore {
  /** Why answers are no longer being kept, if they are not. */
  failure: string | undefined;
  /** Whether an earlier run left any. */
  hadAnswers = false;
  readonly #answers = new Map<string, Map<string, number[]>>();
  readonly #times = new Map<string, RequestTime>();
  readonly #tokens = new Map<string, number>();
  readonly #infos = new Map<string, JudgeInfo>();

  /** Without a path, it lasts for one run. */
  constructor(readonly path?: string) {}

  /** A line that is torn, damaged or of another version is passed over, and its questions are asked again. */
  static async open(path: string, { forget = false } = {}): Promise<AnswerStore> {
    const store = new AnswerStore(path);
    try {
      if (forget) await store.forget();
      for await (const line of createInterface(createReadStream(path))) {
        const value = Object(jsonOrUndefined(line));
        const known = value.version === VERSION && entry.safeParse(value).data;
        if (known) store.#remember(known);
      }
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code !== "ENOENT")
        throw new InputError(`cannot read the stored answers in ${path}: ${messageOf(cause)}`, { cause });
    }
    store.hadAnswers = store.#answers.size > 0;
    return store;
  }

  async forget(): Promise<void> {
    if (this.path !== undefined) await rm(this.path, { force: true });
    for (const known of [this.#answers, this.#times, this.#tokens, this.#infos]) known.clear();
    this.hadAnswers = false;
  }

  answer(state: string, question: string): number[] | undefined {
    return this.#answers.get(state)?.get(question);
  }

  /** Only of a request with exactly these questions: one with more or fewer would have taken another time. */
  time(state: string, questions: readonly string[]): RequestTime | undefined {
    return this.#times.get(requestKey(state, questions));
  }

  tokens(text: string): number | undefined {
    return this.#tokens.get(text);
  }

  info(opened: string): JudgeInfo | undefined {
    return this.#infos.get(opened);
  }

  /** It is in the file before this returns, so an interrupt loses no answer. */
  add(given: Entry): void {
    const known = entry.parse(given);
    this.#remember(known);
    if (this.path === undefined || this.failure) return;
    try {
      appendLine(this.path, JSON.stringify({ version: VERSION, ...known }));
    } catch (error) {
      this.failure = messageOf(error);
    }
  }

  #remember(known: Entry): void {
    if ("tokens" in known) this.#tokens.set(known.text, known.tokens);
    else if ("info" in known) this.#infos.set(known.opened, known.info);
    else {
      const { state, answers, ms, atOnce } = known;
      // The first answer stands, so that every later replay sees what the first one did.
      this.#answers.set(state, new Map([...Object.entries(answers), ...(this.#answers.get(state) ?? [])]));
      this.#times.set(requestKey(state, Object.keys(answers)), { ms, atOnce });
    }
  }
}
