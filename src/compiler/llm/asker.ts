import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import pLimit, { type LimitFunction } from "p-limit";
import { z } from "zod";
import { describeIssues, jsonOrUndefined } from "../../conversation/shape.js";
import { KevgateError, messageOf } from "../../errors.js";
import { readText } from "../../read-text.js";
import { sha256Of } from "../../sha256.js";
import { shorten } from "../../text.js";
import { writeAtomically } from "../../write-file.js";
import type { Llm } from "./llm.js";

const ATTEMPTS = 3;
const MAX_PROBLEMS = 20;
const PROBLEM_LENGTH = 2000;
/** Of a refused answer, when it is shown again. */
const ANSWER_LENGTH = 100_000;
/** Prompts hold the policy and recorded data, and so may an answer that was refused. */
const PRIVATE = { mode: 0o600 };

export interface Inquiry<Answer> {
  /** Begins the names of its files. */
  name: string;
  prompt: string;
  schema: z.ZodType<Answer>;
  /** What is wrong with an answer of the right shape, in words for the model. */
  problemsOf(answer: Answer): string[] | Promise<string[]>;
}

export interface Usage {
  /** Answers that the LLM gave in this run, and those that were stored already. */
  asked: number;
  stored: number;
  inputTokens: number;
  outputTokens: number;
}

export interface PendingPrompt {
  prompt: string;
  /** Where its answer is to be saved. */
  answer: string;
}

/** A prompt has been written to the exchange folder, and has no answer yet. */
export class Unanswered extends Error {}

/** A chat window puts prose and a code fence around the object, and a model may think or draft before it. */
export function objectIn(reply: string): unknown {
  const text = reply.replace(/^(?!\{).*?<\/think(?:ing)?>/s, "");
  const fenced = [...text.matchAll(/^ *```\w*\s*(\{.*?\})\s*``` *$/gms)].at(-1)?.[1];
  const bare = /^\{.*\}/ms.exec(text)?.[0] ?? text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1);
  return jsonOrUndefined(reply) ?? JSON.parse(fenced ?? bare);
}

async function examine<Answer>(text: string, inquiry: Inquiry<Answer>): Promise<{ answer: Answer } | string[]> {
  let value: unknown;
  try {
    value = objectIn(text);
  } catch (error) {
    return [`It is not a JSON object: ${messageOf(error)}`];
  }
  const { success, data, error } = inquiry.schema.safeParse(value);
  const problems = success ? await inquiry.problemsOf(data) : describeIssues(error, "");
  return success && problems.length === 0 ? { answer: data } : problems.slice(0, MAX_PROBLEMS);
}

/** Gets valid answers. Each is stored under its prompt's hash; with no LLM, people put them there. */
export class Asker {
  readonly usage: Usage = { asked: 0, stored: 0, inputTokens: 0, outputTokens: 0 };
  readonly pending: PendingPrompt[] = [];
  private readonly limit: LimitFunction;

  constructor(
    private readonly folder: string,
    readonly llm: Llm | undefined,
    private readonly options: { concurrency: number; signal?: AbortSignal; onProgress?(message: string): void },
  ) {
    this.limit = pLimit(options.concurrency);
  }

  async ask<Answer>(inquiry: Inquiry<Answer>): Promise<Answer> {
    const { name, schema } = inquiry;
    const format = JSON.stringify(z.toJSONSchema(schema));
    const first = `${inquiry.prompt}\n\n# Your answer\n\nReply with one JSON object and nothing else. Its JSON Schema:\n\n${format}\n`;
    const refused: string[] = [];
    for (let [prompt, refusal] = [first, ""]; ;) {
      const stem = join(this.folder, `${name}-${sha256Of(prompt).slice(0, 16)}`);
      // An earlier run has told of a refusal whose next answer is stored.
      if (refusal && !existsSync(`${stem}.answer.json`)) this.options.onProgress?.(refusal);
      const text = (await this.answerTo(prompt, stem, inquiry)).replace(/\r\n?/g, "\n").trim();
      const result = await examine(text, inquiry);
      if (!Array.isArray(result)) return result.answer;
      const list = result.map((problem) => `- ${shorten(problem, PROBLEM_LENGTH)}`).join("\n");
      if (refused.push(`${stem}.answer.json`) === ATTEMPTS) return this.giveUp(name, list, refused);
      refusal = `${name}: answer ${refused.length} was refused:\n${list}`;
      prompt = `${first}\n# Attempt ${refused.length + 1}\n\nYour last answer was:\n\n${shorten(text, ANSWER_LENGTH)}\n\nIt was refused:\n\n${list}\n\nCorrect this, change nothing else, and give the whole answer again.\n`;
    }
  }

  private async answerTo(prompt: string, stem: string, { name, schema }: Inquiry<unknown>): Promise<string> {
    const { llm, options } = this;
    options.signal?.throwIfAborted();
    const files = { prompt: `${stem}.prompt.md`, answer: `${stem}.answer.json` };
    const stored = existsSync(files.answer) ? await readText(files.answer) : "";
    if (stored.trim()) {
      this.usage.stored++;
      return stored;
    }
    if (!llm) {
      await writeAtomically(files.prompt, (path) => writeFile(path, prompt, PRIVATE));
      const ignore = join(this.folder, ".gitignore");
      if (!existsSync(ignore)) await writeFile(ignore, "*.prompt.md\n");
      this.pending.push(files);
      throw new Unanswered();
    }
    const answer = await this.limit(() => {
      options.onProgress?.(`${name}: asking ${llm.model}`);
      return llm.complete({ prompt, schema: z.toJSONSchema(schema), signal: options.signal });
    });
    const { text, inputTokens = 0, outputTokens = 0 } = answer;
    await writeAtomically(files.answer, (path) => writeFile(path, text, PRIVATE));
    this.usage.asked++;
    this.usage.inputTokens += inputTokens;
    this.usage.outputTokens += outputTokens;
    options.onProgress?.(`${name}: answered, ${inputTokens} tokens in and ${outputTokens} out`);
    return text;
  }

  /** An LLM's refused answers are forgotten, or no later compile could do better. What people saved stays. */
  private async giveUp(name: string, problems: string, files: readonly string[]): Promise<never> {
    if (this.llm) await Promise.all(files.map((file) => rm(file, { force: true })));
    const advice = this.llm ? "Compile again, or use a stronger model." : `Replace ${files.at(-1)} to go on.`;
    throw new KevgateError(`${name}: ${ATTEMPTS} answers were refused, the last because:\n${problems}\n${advice}`);
  }
}
