import type { Policy } from "../../bundle/policy.js";
import type { Tools } from "../../conversation/tools.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import { borrowings } from "../borrowed.js";
import { type Asker, type Inquiry, Unanswered } from "../llm/asker.js";
import type { Logs } from "../logs.js";
import type { Lock } from "../output/lock.js";

/** What every step of one compile works with. */
export interface Job {
  policy: Policy;
  tools: Tools;
  logs: Logs;
  /** The start of every prompt. */
  material: string;
  asker: Asker;
  sandbox: Sandbox;
  lock: Lock;
  signal?: AbortSignal;
}

/** Asks for a task to be done on the job's material. `recorded` is any further recorded data that the task shows. */
export function ask<Answer>(job: Job, inquiry: Inquiry<Answer>, recorded = ""): Promise<Answer> {
  const { asker, material, policy, tools } = job;
  const prompt = `${material}\n\n${inquiry.prompt}`;
  const problemsOf = async (answer: Answer): Promise<string[]> => [
    ...(await inquiry.problemsOf(answer)),
    ...borrowings(answer, `${material}\n${recorded}`, policy, tools),
  ];
  return asker.ask({ ...inquiry, prompt, problemsOf });
}

/** Waits for all, so that every answer is stored and every pending prompt written. A failure outranks a wait. */
export async function allOf<T extends readonly unknown[]>(work: { [K in keyof T]: Promise<T[K]> }): Promise<T> {
  const reasons = (await Promise.allSettled(work)).flatMap((each) => (each.status === "rejected" ? each.reason : []));
  if (reasons.length > 0) throw reasons.find((reason) => !(reason instanceof Unanswered)) ?? reasons[0];
  return Promise.all(work) as Promise<unknown> as Promise<T>;
}

export function blankLines({ lines }: Policy, cited: readonly { id: string; lines: readonly number[] }[]): string[] {
  return cited.flatMap(({ id, lines: numbers }) =>
    numbers.filter((line) => lines[line - 1] === "").map((line) => `${id} cites line ${line}, which is blank.`),
  );
}
