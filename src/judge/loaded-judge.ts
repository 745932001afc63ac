import { LRUCache } from "lru-cache";
import { InputError } from "../errors.js";
import { answerOf, answersText, softmax } from "./format/answers.js";
import { measureRequest, renderRequest } from "./format/request.js";
import type { AskOptions, Judge, JudgeInfo, JudgeRequest, JudgeResponse } from "./judge.js";
import type { NativeModel } from "./llama/addon.js";
import type { Engine, EngineStats } from "./prefill/engine.js";
import type { Branch, Prompt } from "./prefill/prompt.js";
import type { Readout } from "./readout/readout.js";
import { concat, sharedLength } from "./tokens.js";

export interface NativeJudgeInfo extends JudgeInfo {
  backend: string;
  /** `kev` is Kev's pointer head; `chat` is the logits of option labels, through the model's chat template. */
  readout: "kev" | "chat";
  /** The most tokens in a state and one question. */
  contextTokens: number;
  threads: number;
  /** An estimate of what the weights and the context take. The cache's budget comes on top. */
  modelBytes: number;
  cacheBudgetBytes: number;
}

/** A model in this process. `openNativeJudge` makes one. */
export class NativeJudge implements Judge {
  /** One check counts, reads ahead and bounds the same long text. */
  private readonly recentStates = new LRUCache<string, Int32Array>({ max: 16 });

  constructor(
    readonly info: NativeJudgeInfo,
    private readonly model: NativeModel,
    private readonly readout: Readout,
    private readonly engine: Engine,
    readonly sha256: () => Promise<string>,
  ) {}

  get stats(): EngineStats {
    return this.engine.stats;
  }

  /** Throws while a call to llama.cpp hangs, and once the judge is closed. */
  requireWorking(): void {
    this.engine.requireWorking();
  }

  async ask(request: JudgeRequest, { signal, boundaries = [], answersOnly }: AskOptions = {}): Promise<JudgeResponse> {
    const started = performance.now();
    const { model, state, questions } = renderRequest(request);
    this.engine.requireWorking();
    measureRequest({ state, questions }, this.info.contextTokens);
    const [head, branches] = await Promise.all([
      this.encode(state, boundaries),
      this.readout.encodeQuestions(questions),
    ]);
    const prefix = concat([head.prefix, this.readout.afterState]);
    const rows = await this.evaluate({ ...head, prefix, branches }, signal);
    const answers = Object.fromEntries(
      questions.map((question, i) => [
        question.id,
        answerOf(question, softmax(this.readout.logits(question, rows[i] ?? []))),
      ]),
    );
    if (answersOnly) return { answers };
    const usage = {
      input_tokens: branches.reduce(
        (sum, { tokens }) => sum + this.readout.afterState.length + tokens.length,
        head.prefix.length,
      ),
      output_tokens: await this.readout.countTokens(answersText(answers)),
    };
    return { model, answers, usage, latency_ms: Math.round((performance.now() - started) * 10) / 10 };
  }

  async prefetch(state: string, { signal, boundaries = [] }: AskOptions = {}): Promise<void> {
    this.engine.requireWorking();
    measureRequest({ state, questions: [] }, this.info.contextTokens);
    await this.evaluate({ ...(await this.encode(state, boundaries)), branches: [] }, signal);
  }

  async countTokens(state: string): Promise<number> {
    return (await this.encodeState(state)).length;
  }

  /** Forgets what is cached in memory, once the work in hand is done. */
  clearCache(): Promise<void> {
    this.recentStates.clear();
    this.readout.clearCache?.();
    return this.engine.clearCache();
  }

  async close(): Promise<void> {
    await this.engine.close();
    await this.model.close();
  }

  private async encodeState(state: string): Promise<Int32Array> {
    const tokens = this.recentStates.get(state) ?? (await this.readout.encodeState(state));
    this.recentStates.set(state, tokens);
    return tokens;
  }

  /** Text can tokenize differently where it is cut, so a boundary is as far as the part agrees with the whole. */
  private async encode(state: string, offsets: readonly number[]): Promise<Omit<Prompt, "branches">> {
    const prefix = await this.encodeState(state);
    const parts = await Promise.all(offsets.map((offset) => this.encodeState(state.slice(0, offset))));
    return { prefix, boundaries: parts.map((part) => sharedLength(part, prefix)) };
  }

  private evaluate(prompt: Prompt, signal?: AbortSignal): Promise<Float32Array[][]> {
    const longest = Math.max(0, ...prompt.branches.map(({ tokens }: Branch) => tokens.length));
    if (prompt.prefix.length + longest > this.info.contextTokens) {
      throw new InputError(
        `the state (${prompt.prefix.length} tokens) and its longest question (${longest}) do not fit ` +
          `the judge's context of ${this.info.contextTokens} tokens`,
      );
    }
    return this.engine.evaluate(prompt, signal);
  }
}
