import type { Bundle } from "../bundle/bundle.js";
import { type CalibratedQuestion, calibrated, isSameJudge, type JudgeIdentity } from "../bundle/calibration.js";
import type { Judge } from "../judge/judge.js";
import { BUILT_IN } from "./checks/built-in-questions.js";
import { STATE_FORMAT } from "./state/render.js";

/** What a calibration changed, for the decision log. */
export interface AppliedCalibration {
  file: string;
  threshold?: number;
  /** Questions as `tool.id`, and checklist steps by their id. */
  dropped: string[];
}

export const nameOf = (judge: Judge): string => judge.info?.model ?? "the caller's judge";

/** The bundle with this judge's calibration applied, if it has one that was made on states like today's. */
export function calibratedFor(bundle: Bundle | undefined, judge: JudgeIdentity | undefined): Bundle | undefined {
  const calibration = bundle?.calibrations?.find(
    (each) => judge && isSameJudge(each.judge, judge) && each.stateFormat === STATE_FORMAT,
  );
  return bundle && calibration ? calibrated(bundle, calibration, BUILT_IN) : bundle;
}

/** `tool` is the bundle's name for it. */
export function entryFor(bundle: Bundle | undefined, tool: string, id: string): CalibratedQuestion | undefined {
  return bundle?.calibration?.questions.find((entry) => entry.tool === tool && entry.id === id);
}

export function appliedIn(bundle: Bundle | undefined): AppliedCalibration | undefined {
  if (!bundle?.calibration) return undefined;
  const { file, threshold, questions, steps } = bundle.calibration;
  const dropped = [
    ...questions.filter((entry) => entry.dropped).map(({ tool, id }) => `${tool}.${id}`),
    ...steps.filter((entry) => entry.dropped).map(({ id }) => id),
  ];
  return { file, threshold: threshold?.value, dropped };
}
