import type { Bundle } from "../bundle/bundle.js";
import {
  type CalibratedQuestion,
  type Calibration,
  calibrated,
  isOtherModel,
  isSameJudge,
  type JudgeIdentity,
} from "../bundle/calibration.js";
import { KevgateError, messageOf } from "../errors.js";
import type { Judge } from "../judge/judge.js";
import { BUILT_IN } from "./checks/built-in-questions.js";
import type { GateSettings } from "./options.js";
import { STATE_FORMAT } from "./state/render.js";

/** What a calibration changed, for the decision log. */
export interface AppliedCalibration {
  file: string;
  threshold?: number;
  /** Questions as `tool.id`, and checklist steps by their id. */
  dropped: string[];
}

export const nameOf = (judge: Judge): string => judge.info?.model ?? "the caller's judge";

const FINGERPRINT_TIMEOUT_MS = 30_000;

const calibrationFor = (bundle: Bundle | undefined, judge: JudgeIdentity): Calibration | undefined =>
  bundle?.calibrations?.find(
    (each) =>
      isSameJudge(each.judge, judge) &&
      !isOtherModel(each.judge.fingerprint, judge.fingerprint) &&
      each.stateFormat === STATE_FORMAT,
  );

/** The bundle with this judge's calibration applied, if it has one that was made on states like today's. */
export function calibratedFor(bundle: Bundle | undefined, judge: JudgeIdentity | undefined): Bundle | undefined {
  const calibration = judge && calibrationFor(bundle, judge);
  return bundle && calibration ? calibrated(bundle, calibration, BUILT_IN) : bundle;
}

export const askFingerprint = (judge: Judge, timeoutMs = FINGERPRINT_TIMEOUT_MS): Promise<number[]> | undefined =>
  judge.fingerprint?.(AbortSignal.timeout(timeoutMs));

/** Learns only what the log or a calibration needs: a hash takes seconds, and a fingerprint a request. */
export async function identify(
  judge: Judge,
  bundle: Bundle | undefined,
  settings: GateSettings,
): Promise<JudgeIdentity> {
  const mayBeCalibrated = settings.calibration !== false && !!bundle?.calibrations?.length;
  const sha256 = settings.log || settings.onDecision || mayBeCalibrated ? await judge.sha256?.() : undefined;
  const identity = { model: nameOf(judge), sha256 };
  if (!mayBeCalibrated || !calibrationFor(bundle, identity)?.judge.fingerprint) return identity;
  const fingerprint = await askFingerprint(judge, settings.judgeTimeoutMs)?.catch((cause) => {
    throw new KevgateError(
      `cannot tell whether the calibrated model still runs at ${identity.model}: ${messageOf(cause)}. Start that server first, or give --no-calibration`,
      { cause },
    );
  });
  return { ...identity, fingerprint };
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
