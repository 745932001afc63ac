import { existsSync } from "node:fs";
import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CALIBRATIONS, formatCalibration } from "../bundle/calibration-file.js";
import { BundleError } from "../bundle/load.js";
import { type CalibrationResult, calibrate, TooFewCallsError } from "../evaluation/calibrate/calibrate.js";
import type { Sandbox } from "../sandbox/sandbox.js";
import { caseFilesIn, type TestReport, testIn } from "./cases/test-bundle.js";
import type { Settings } from "./options.js";
import type { Assembly } from "./output/assembly.js";
import { writeFiles } from "./output/install.js";

export interface Rehearsal {
  /** The bundle's cases, which only what people wrote can fail, and the clauses that nothing enforces. */
  tests: TestReport;
  /** With a judge: what its filters found, or why the episodes were too few to say. */
  calibration?: CalibrationResult;
  notCalibrated?: string;
}

/** The method's two filters. They depend on the judge, so their result is a calibration and changes no check. */
async function filter(bundle: string, assembly: Assembly, settings: Settings): Promise<Omit<Rehearsal, "tests">> {
  const { policy, tools, judge, episodes, now, out } = settings;
  settings.onProgress?.("Calibrating: the judge answers every question on every recorded call");
  try {
    const result = await calibrate({ bundle, policy, tools, judge, episodes, now, dryRun: true });
    const { file, questions, steps } = result.calibration;
    assembly.files.set(file, formatCalibration(result.calibration));
    if (questions.length > 0) assembly.addStep("question_filter");
    if (steps.length > 0) assembly.addStep("checklist_filter");
    return { calibration: { ...result, path: join(out, file) } };
  } catch (error) {
    if (error instanceof TooFewCallsError) return { notCalibrated: error.message };
    throw error;
  }
}

/** Loads, tests and calibrates the new bundle elsewhere, before anything is replaced. */
export async function rehearse(
  assembly: Assembly,
  obsolete: readonly string[],
  settings: Settings,
  sandbox: Sandbox,
): Promise<Rehearsal> {
  const { out, policy, tools, judge } = settings;
  const bundle = await mkdtemp(join(tmpdir(), "kevgate-compile-"));
  try {
    await writeFiles(bundle, assembly.files);
    if (existsSync(join(out, CALIBRATIONS)))
      await cp(join(out, CALIBRATIONS), join(bundle, CALIBRATIONS), { recursive: true, dereference: true });
    const theirs = (await caseFilesIn(out)).filter((file) => !assembly.files.has(file) && !obsolete.includes(file));
    const report = await testIn(sandbox, { bundle, policy, tools, files: theirs.map((file) => join(out, file)) });
    const cases = report.cases.map((each) => ({ ...each, file: each.file.replace(bundle, () => out) }));
    return { tests: { ...report, cases }, ...(judge && (await filter(bundle, assembly, settings))) };
  } catch (error) {
    throw error instanceof BundleError ? new BundleError(`${out}, with your edits kept,`, error.problems) : error;
  } finally {
    await rm(bundle, { recursive: true });
  }
}
