import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeRandomKev } from "../../models/random/kev.js";
import type { Judge, Question } from "../judge.js";
import { openNativeJudge } from "../native-judge.js";

/** Rounding in BF16 moves these weights' probabilities by about 0.006, and a wrong kernel by tenths. */
export const ARITHMETIC_TOLERANCE = 0.05;

const STATE = "The quick brown fox jumps over the lazy dog. ".repeat(8);
/** What the tiny random model gives on an x64 CPU. They mean nothing, and only have to come out again. */
const REFERENCE: Record<string, number> = {
  Where: 0.5659,
  "Why?": 0.1334,
  "Is it red?": 0.3569,
  "Is it a fox?": 0.3354,
  "Is the dog lazy": 0.5925,
  "Did it land well.": 0.8256,
  "Who jumps over whom?": 0.6295,
  "Does the dog mind being jumped over?": 0.1113,
};

/** How far this backend is from known answers. The model is written on the spot, so it needs no download. */
export async function arithmeticError(): Promise<number> {
  const folder = await mkdtemp(join(tmpdir(), "kevgate-"));
  try {
    const model = join(folder, "self-test.gguf");
    await writeRandomKev(model, { shape: "tiny", type: "F32" });
    const judge = await openNativeJudge({ model, contextTokens: 1024, diskCache: false, threads: 1 });
    return await distanceFromReference(judge).finally(() => judge.close());
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export async function distanceFromReference(judge: Judge): Promise<number> {
  const texts = Object.keys(REFERENCE);
  const questions = new Map<string, Question>(
    texts.map((instructions) => [instructions, { type: "noul", instructions }]),
  );
  const { answers } = await judge.ask({ state: STATE, questions });
  const gaps = Object.entries(REFERENCE).map(([text, known]) => (answers[text] as { noul: number }).noul - known);
  return Math.max(...gaps.map(Math.abs));
}
