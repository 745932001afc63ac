// What recorded calls have shown about one judge's answers to a bundle's questions.
import type { Bundle, BundleQuestion } from "./bundle.js";
import { withoutQuestions } from "./tool-file.js";

/** A model file is known by its hash. A server has only its name and, where that names no model, its fingerprint. */
export interface JudgeIdentity {
  model: string;
  sha256?: string;
  fingerprint?: number[];
}

export interface CalibratedQuestion extends Omit<BundleQuestion, "lines"> {
  tool: string;
  /** The calls that counted, and those of them that this question flagged. */
  calls: number;
  flags: number;
  dropped: boolean;
}

export interface CalibratedStep {
  id: string;
  /** The question that settles it. */
  text: string;
  /** The hand-offs that counted, and those of them at which it was open. */
  handoffs: number;
  open: number;
  dropped: boolean;
}

export interface Calibration {
  /** Its path inside the bundle's folder. */
  file: string;
  judge: JudgeIdentity;
  /** The version of the text that the judge read. */
  stateFormat: number;
  /** For the questions below, and no others. */
  threshold?: { value: number; falseFlagRate: number };
  questions: readonly CalibratedQuestion[];
  steps: readonly CalibratedStep[];
}

export function isSameJudge(a: JudgeIdentity, b: JudgeIdentity): boolean {
  return a.sha256 === b.sha256 && (a.sha256 !== undefined || a.model === b.model);
}

/** Above what batching and caching do to one model's probabilities. */
const FINGERPRINT_TOLERANCE = 0.05;

/** Whether two fingerprints are of different models. One that is missing shows nothing. */
export function isOtherModel(before: readonly number[] | undefined, now: readonly number[] | undefined): boolean {
  return !!before && !!now && before.some((old, i) => !(Math.abs(old - (now[i] as number)) <= FINGERPRINT_TOLERANCE));
}

const droppedIn = (entries: readonly { id: string; dropped: boolean }[]): Set<string> =>
  new Set(entries.filter(({ dropped }) => dropped).map(({ id }) => id));

/**
 * The bundle without what the calibration drops. An entry holds only while its question reads as it did, and those
 * that hold are left in the result's `calibration`. `builtIn` are the questions that the gate adds to any tool's.
 */
export function calibrated(bundle: Bundle, calibration: Calibration, builtIn: readonly BundleQuestion[] = []): Bundle {
  const questions = calibration.questions.filter(({ tool, id, text, badIf }) =>
    [...(bundle.writes.get(tool)?.questions ?? []), ...builtIn].some(
      (question) => question.id === id && question.text === text && question.badIf === badIf,
    ),
  );
  const steps = calibration.steps.filter(({ id, text }) =>
    bundle.checklist?.steps.some((step) => step.id === id && step.settled === text),
  );
  const writes = [...bundle.writes].map(
    ([name, checks]) =>
      [name, withoutQuestions(checks, droppedIn(questions.filter(({ tool }) => tool === name)))] as const,
  );
  const dropped = droppedIn(steps);
  const kept = bundle.checklist?.steps.filter(({ id }) => !dropped.has(id)) ?? [];
  return {
    ...bundle,
    writes: new Map(writes),
    checklist: bundle.checklist && kept.length > 0 ? { ...bundle.checklist, steps: kept } : undefined,
    calibration: { ...calibration, questions, steps },
  };
}
