import type { Bundle } from "../bundle/bundle.js";
import {
  type CalibratedQuestion,
  type Calibration,
  calibrated,
  isOtherModel,
  isSameJudge,
  type JudgeIdentity,
} from "../bundle/calibration.js";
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

const calibrationFor = (bundle: Bundle | undefined, judge: JudgeIdentity): Calibration | undefined =>
  bundle?.calibrations?.find((each) => isSameJudge(each.judge, judge) && each.stateFormat === STATE_FORMAT);

/** The bundle with this judge's calibration applied, if it has one that was made on states like today's. */
export function calibratedFor(bundle: Bundle | undefined, judge: JudgeIdentity | undefined): Bundle | undefined {
  const calibration = judge && calibrationFor(bundle, judge);
  return bundle && calibration ? calibrated(bundle, calibration, BUILT_IN) : bundle;
}

/** The same for a judge that can be asked: not if another model has come to run at the calibrated address. */
export async function calibratedNow(
  bundle: Bundle | undefined,
  judge: Judge,
  sha256: string | undefined,
): Promise<Bundle | undefined> {
  const identity = { model: nameOf(judge), sha256 };
  const before = calibrationFor(bundle, identity)?.judge.fingerprint;
  return before && isOtherModel(before, await judge.fingerprint?.()) ? bundle : calibratedFor(bundle, identity);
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
