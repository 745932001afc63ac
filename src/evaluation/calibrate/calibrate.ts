import { join } from "node:path";
import { z } from "zod";
import type { Bundle } from "../../bundle/bundle.js";
import { type Calibration, calibrated, isSameJudge, type JudgeIdentity } from "../../bundle/calibration.js";
import { calibrationFileFor, formatCalibration } from "../../bundle/calibration-file.js";
import { type Clause, coverageOf } from "../../bundle/coverage.js";
import { readShape } from "../../conversation/shape.js";
import { InputError, KevgateError } from "../../errors.js";
import { isJudge } from "../../gate/options.js";
import { STATE_FORMAT } from "../../gate/state/render.js";
import { writeResult } from "../../write-file.js";
import { type ReplayOptions, replay } from "../replay/replay.js";
import type { ReplaySummary } from "../replay/result.js";
import { filterQuestions, filterSteps } from "./filters.js";
import { Samples } from "./samples.js";
import { type ChosenThreshold, chooseThreshold } from "./threshold.js";

const DEFAULT_FALSE_FLAG_RATE = 0.02;
/** Past this share of failed checks, those that are left say little about the rest. */
const MAX_ERROR_SHARE = 0.1;

export interface CalibrateOptions extends Omit<ReplayOptions, "against" | "keepEpisodes" | "calibration"> {
  bundle: string;
  /** The share of right writes that the judge may flag. When it is given, too few labels for it are an error. */
  falseFlagRate?: number;
  /** Stores nothing. */
  dryRun?: boolean;
}

export interface CalibrationResult extends Pick<ReplaySummary, "episodes" | "unreadable" | "errors" | "requests"> {
  calibration: Calibration;
  /** Null where none was chosen. `undecided` then says why. */
  threshold: ChosenThreshold | null;
  /** What there were too few calls to conclude on. It stays as it is without a calibration. */
  undecided: string[];
  /** The policy's lines that only dropped questions and steps enforced. */
  unenforced: Clause[];
  /** Absent after a dry run. */
  path?: string;
}

/** Nothing was stored. */
export class TooFewCallsError extends InputError {
  override name = "TooFewCallsError";
}

const needs = z.object({
  bundle: z.string("calibrating needs a bundle (--bundle)"),
  falseFlagRate: z.number().gt(0).lt(1).optional(),
  control: z.undefined("calibrating needs the whole gate").optional(),
  judge: z
    .unknown()
    .refine((judge) => judge !== false, "calibrating needs a judge")
    .refine(
      (judge) => !isJudge(judge) || judge.sha256 || judge.info,
      "it needs `sha256` or `info.model` to be known by",
    )
    .optional(),
});

function newlyUnenforced(bundle: Bundle, calibration: Calibration): Clause[] {
  const isEnforced = ({ status }: Clause): boolean => status === "enforced";
  const still = new Set(
    coverageOf(calibrated(bundle, calibration))
      .filter(isEnforced)
      .map(({ line }) => line),
  );
  return coverageOf(bundle)
    .filter((clause) => isEnforced(clause) && !still.has(clause.line))
    .map((clause) => ({ ...clause, status: "unenforced" }));
}

/** Finds the questions and steps that this judge misreads, and its threshold, and stores them in the bundle's folder. */
export async function calibrate(options: CalibrateOptions): Promise<CalibrationResult> {
  readShape(needs, options, "options");
  const { falseFlagRate, dryRun, onRecord, ...replayOptions } = options;
  const samples = new Samples();
  const replayed = await replay({
    ...replayOptions,
    calibration: false,
    skipJudgeWhenFlagged: true,
    onRecord(record) {
      if ("value" in record) samples.add(record.value);
      onRecord?.(record);
    },
  });
  const { episodes, unreadable, errors, requests, writes } = replayed.summary;
  if (errors > MAX_ERROR_SHARE * (errors + samples.writes.length + samples.handoffs.length))
    throw new KevgateError(`${errors} proposals could not be checked, which is too many to calibrate on the rest`);
  const bundle = replayed.bundle as Bundle;
  const { model, sha256, fingerprint } = replayed.summary.judge as JudgeIdentity;
  const judge = { model, sha256, fingerprint };

  const chosen =
    writes.right.total > 0
      ? chooseThreshold(bundle, samples.writes, falseFlagRate ?? DEFAULT_FALSE_FLAG_RATE)
      : "no write is labelled right";
  const isChosen = typeof chosen !== "string";
  if (!isChosen && falseFlagRate !== undefined)
    throw new TooFewCallsError(`cannot choose a threshold for a false-flag rate of ${falseFlagRate}: ${chosen}`);
  const threshold = isChosen ? chosen.threshold : null;
  const questions = isChosen ? chosen.questions : filterQuestions(bundle, samples.writes);
  const steps = filterSteps(bundle, samples.handoffs);
  const undecided = [...questions.undecided, ...steps.undecided, ...(isChosen ? [] : [`The threshold: ${chosen}.`])];
  if (questions.entries.length + steps.entries.length === 0)
    throw new TooFewCallsError(["there are too few calls to calibrate on:", ...undecided].join("\n  "));

  const calibration = {
    file: bundle.calibrations?.find((old) => isSameJudge(old.judge, judge))?.file ?? calibrationFileFor(judge),
    judge,
    stateFormat: STATE_FORMAT,
    threshold: threshold ? { value: threshold.value, falseFlagRate: threshold.falseFlagRate } : undefined,
    questions: questions.entries,
    steps: steps.entries,
  };
  const path = dryRun ? undefined : join(options.bundle, calibration.file);
  if (path) await writeResult(path, formatCalibration(calibration));
  const unenforced = newlyUnenforced(bundle, calibration);
  return { episodes, unreadable, errors, requests, calibration, threshold, undecided, unenforced, path };
}
