import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "yaml";
import { z } from "zod";
import { describeIssues } from "../conversation/shape.js";
import { sha256Of } from "../sha256.js";
import { type Calibration, isSameJudge, type JudgeIdentity } from "./calibration.js";
import type { BundleFolder } from "./folder.js";

export const CALIBRATIONS = "calibrations";
const FORMAT = 1;

const text = z.string().trim().min(1);
const count = z.int().nonnegative();
const share = z.number().min(0).lt(1);
const entry = { id: text, text, dropped: z.boolean() };
const shape = z.strictObject({
  format: z.literal(FORMAT, `this kevgate reads format ${FORMAT}`),
  judge: z.strictObject({
    model: text,
    sha256: text.toLowerCase().optional(),
    fingerprint: z.array(z.number().min(0).max(1)).optional(),
  }),
  state_format: count,
  threshold: z.strictObject({ value: share, false_flag_rate: share }).optional(),
  questions: z.array(
    z.strictObject({ ...entry, tool: text, bad_if: z.enum(["yes", "no"]), calls: count, flags: count }),
  ),
  steps: z.array(z.strictObject({ ...entry, handoffs: count, open: count })),
});

export async function readCalibration(folder: BundleFolder, file: string): Promise<Calibration | undefined> {
  const yaml = await folder.yaml(file);
  if (yaml === undefined) return undefined;
  const { data, error } = shape.safeParse(yaml);
  if (error) return folder.report(file, describeIssues(error, "").slice(0, 3).join("; "));
  const { judge, state_format, threshold, questions, steps } = data;
  return {
    file,
    judge,
    stateFormat: state_format,
    threshold: threshold && { value: threshold.value, falseFlagRate: threshold.false_flag_rate },
    questions: questions.map(({ bad_if, ...question }) => ({ ...question, badIf: bad_if })),
    steps,
  };
}

export async function readCalibrations(folder: BundleFolder): Promise<Calibration[]> {
  const names = await readdir(join(folder.root, CALIBRATIONS)).catch((error) => {
    if (error.code !== "ENOENT") folder.report(CALIBRATIONS, error.message);
    return [];
  });
  const calibrations: Calibration[] = [];
  for (const name of names.filter((name) => /^[^.].*\.yaml$/.test(name)).sort()) {
    const calibration = await readCalibration(folder, `${CALIBRATIONS}/${name}`);
    const twin = calibration && calibrations.find(({ judge }) => isSameJudge(judge, calibration.judge));
    if (twin) folder.report(calibration.file, `${twin.file} is for the same judge: delete one of them`);
    else if (calibration) calibrations.push(calibration);
  }
  return calibrations;
}

export function calibrationFileFor({ model, sha256 }: JudgeIdentity): string {
  const words = model.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return `${CALIBRATIONS}/${[...words.slice(0, 8), sha256Of(sha256 ?? model).slice(0, 8)].join("-")}.yaml`;
}

export function formatCalibration({ judge, stateFormat, threshold, questions, steps }: Calibration): string {
  const document: z.input<typeof shape> = {
    format: FORMAT,
    judge,
    state_format: stateFormat,
    threshold: threshold && { value: threshold.value, false_flag_rate: threshold.falseFlagRate },
    questions: questions.map(({ tool, id, text, badIf, ...found }) => ({ tool, id, text, bad_if: badIf, ...found })),
    steps: [...steps],
  };
  return `# Written by \`kevgate calibrate\`. It applies to this judge only.\n${stringify(document, { lineWidth: 0 })}`;
}
