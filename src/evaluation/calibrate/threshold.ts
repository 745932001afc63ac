import type { Bundle } from "../../bundle/bundle.js";
import type { CalibratedQuestion } from "../../bundle/calibration.js";
import { sha256Of } from "../../sha256.js";
import { judgeScore } from "../replay/judge-score.js";
import { ratesOf } from "../replay/rates.js";
import type { Rates } from "../replay/result.js";
import { type Filtered, filterQuestions } from "./filters.js";
import { shortfallOf, tasksIn, type WriteSample } from "./samples.js";

const ONE_HELD_OUT_IN = 3;
/** A question must not fail while the judge leans to its good answer. */
const CEILING = 0.5;

export interface ChosenThreshold {
  value: number;
  falseFlagRate: number;
  chosenOn: { tasks: number; rightWrites: number };
  /** The judge's flags on tasks that had no part in the filter or the choice: without the calibration, and with it. */
  heldOut: { tasks: number; before: Rates; after: Rates };
}

const isRight = ({ label }: WriteSample): boolean => label === "right";

/** The same tasks each time. Those with right writes are dealt first, so that both sides get their share of them. */
function heldOutTasks(samples: readonly WriteSample[]): Set<string> {
  const withRight = tasksIn(samples.filter(isRight));
  const ranked = [...tasksIn(samples)].map((task) => ({
    task,
    rank: `${withRight.has(task) ? 0 : 1}${sha256Of(task)}`,
  }));
  const dealt = ranked.sort((a, b) => (a.rank < b.rank ? -1 : 1)).filter((_, index) => index % ONE_HELD_OUT_IN === 1);
  return new Set(dealt.map(({ task }) => task));
}

/** The largest number of two significant digits below `score`. */
function justBelow(score: number): number {
  const step = 10 ** (Math.floor(Math.log10(score)) - 1);
  return Number(((Math.ceil(score / step - 1e-9) - 1) * step).toPrecision(2));
}

/**
 * Filters the questions and then picks the threshold, both without the held-out tasks. A new right write falls below
 * the k-th lowest of n scores with a chance of k / (n + 1), which gives k. A text says why none can be picked.
 */
export function chooseThreshold(
  bundle: Bundle,
  samples: readonly WriteSample[],
  falseFlagRate: number,
): { questions: Filtered<CalibratedQuestion>; threshold: ChosenThreshold } | string {
  const held = heldOutTasks(samples);
  const questions = filterQuestions(
    bundle,
    samples.filter(({ task }) => !held.has(task)),
  );
  const scored = samples.flatMap((sample) => {
    const entries = questions.entries.filter(({ tool }) => tool === sample.tool);
    const kept = sample.answers.filter((answer) => entries.some(({ id, dropped }) => id === answer.id && !dropped));
    return entries.length > 0 ? { ...sample, score: judgeScore(kept, bundle.writes.get(sample.tool)?.rule) } : [];
  });
  const heldOut = scored.filter(({ task }) => held.has(task));
  const right = scored.filter((sample) => !held.has(sample.task) && isRight(sample));
  const shortfall =
    shortfallOf(right, "right writes to choose on", Math.ceil(1 / falseFlagRate - 1 - 1e-9)) ??
    shortfallOf(heldOut.filter(isRight), "right writes to hold out");
  if (shortfall) return `${shortfall}, among the tools with enough calls`;

  const k = Math.floor(falseFlagRate * (right.length + 1) + 1e-9);
  const score = right.map((sample) => sample.score).sort((a, b) => a - b)[k - 1] ?? CEILING;
  if (score === 0) return "even a threshold of 0 flags more right writes than that";
  const value = justBelow(Math.min(score, CEILING));
  const threshold = {
    value,
    falseFlagRate,
    chosenOn: { tasks: tasksIn(right).size, rightWrites: right.length },
    heldOut: {
      tasks: tasksIn(heldOut).size,
      before: ratesOf(heldOut, ({ blamed }) => blamed.length > 0),
      after: ratesOf(heldOut, (sample) => sample.score <= value),
    },
  };
  return { questions, threshold };
}
