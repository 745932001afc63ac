import { type CalibrationResult, calibrate } from "../evaluation/calibrate/calibrate.js";
import type { ChosenThreshold } from "../evaluation/calibrate/threshold.js";
import { percent } from "../evaluation/figures.js";
import { counted } from "../text.js";
import type { CalibrateFlags } from "./calibrate-command.js";
import { EXIT } from "./exit-status.js";
import { printResult } from "./output.js";
import { statusOfGaps } from "./replay.js";
import { lines, rateCell, ratesTable } from "./replay-cells.js";
import { withProgress } from "./replay-progress.js";

function thresholdText({ value, falseFlagRate, chosenOn, heldOut }: ChosenThreshold): string {
  const table = ratesTable(
    [`On ${counted(heldOut.tasks, "other task")}`],
    [
      [["The judge, uncalibrated"], heldOut.before],
      [["The judge, calibrated"], heldOut.after],
    ],
    rateCell,
  );
  const basis = `${counted(chosenOn.rightWrites, "right write")} of ${counted(chosenOn.tasks, "task")}`;
  return `Threshold: ${value}, for ${percent(falseFlagRate)} of right writes flagged. It was chosen on ${basis}.\n${table}`;
}

export function formatCalibrated(result: CalibrationResult): string {
  const { episodes, unreadable, errors, calibration, threshold, undecided, unenforced, path } = result;
  const { judge, questions, steps } = calibration;
  const [badQuestions, badSteps] = [questions.filter((each) => each.dropped), steps.filter((each) => each.dropped)];
  return [
    lines([
      `Judge: ${judge.model}.`,
      `Episodes: ${episodes}. Unreadable records: ${unreadable}. Could not check: ${errors}.`,
    ]),
    lines([
      questions.length > 0 && `Questions dropped: ${badQuestions.length} of ${questions.length}.`,
      ...badQuestions.map(({ tool, id, flags, calls }) => `  ${tool}.${id} flagged ${flags} of ${calls} calls`),
      steps.length > 0 && `Checklist steps dropped: ${badSteps.length} of ${steps.length}.`,
      ...badSteps.map(({ id, open, handoffs }) => `  ${id} was open at ${open} of ${handoffs} hand-offs`),
      unenforced.length > 0 && "With this judge, nothing enforces these lines of the policy any more:",
      ...unenforced.map(({ line, text }) => `  ${line}: ${text?.trim()}`),
    ]),
    threshold && thresholdText(threshold),
    lines([undecided.length > 0 && "Left as it is:", ...undecided.map((reason) => `  ${reason}`)]),
    lines([path ? `Stored in ${path}.` : "A dry run: nothing was stored."]),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export async function runCalibrate(files: string[], flags: CalibrateFlags): Promise<number> {
  const { falseFlagRate, dryRun } = flags;
  const result = await withProgress(files, flags, (options) =>
    calibrate({ ...options, bundle: options.bundle as string, falseFlagRate, dryRun }),
  );
  printResult(flags, result, () => formatCalibrated(result));
  return statusOfGaps(result) ?? EXIT.done;
}
