import { KevgateError } from "../../errors.js";
import type { Gate } from "../../gate/gate.js";
import type { Sample } from "./samples.js";

export const SCENARIOS = ["new", "ongoing", "read-ahead", "concurrent"] as const;
export type Scenario = (typeof SCENARIOS)[number];

export interface Round {
  /** From the first check's start to the last one's end. */
  elapsedMs: number;
  waitsMs: number[];
  probabilities: number[];
}

/** Has the judge read as much of each conversation as it would have by the time of the check. */
export async function prepareRound(gate: Gate, scenario: Scenario, samples: readonly Sample[]): Promise<void> {
  if (scenario === "new") return;
  for (const { messages, earlier, now } of samples) {
    await gate.prefetch({ messages: scenario === "read-ahead" ? messages : messages.slice(0, earlier), now });
  }
}

/** Checks all the samples at once. */
export async function timeRound(gate: Gate, samples: readonly Sample[]): Promise<Round> {
  const started = performance.now();
  const checks = await Promise.all(
    samples.map(async ({ messages, proposal, now }) => {
      const { findings, calls } = await gate.check({ messages, proposal, now });
      const failure = findings.find(({ source }) => source === "error" || source === "arguments");
      if (failure) throw new KevgateError(`a check could not be timed. ${failure.text}`);
      return { waitMs: performance.now() - started, questions: calls.flatMap((call) => call.questions) };
    }),
  );
  return {
    elapsedMs: performance.now() - started,
    waitsMs: checks.map(({ waitMs }) => waitMs),
    probabilities: checks.flatMap(({ questions }) => questions.map(({ probability }) => probability)),
  };
}
