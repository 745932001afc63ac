import { z } from "zod";
import type { BundleFolder } from "../../bundle/folder.js";
import { parseMoment } from "../../conversation/time.js";

export const CASES_FORMAT = 1;
export const isoTime = z.string().refine((text) => parseMoment(text, 0), "expected an ISO time");

const call = { name: z.string().min(1), args: z.record(z.string(), z.unknown()).default({}) };
const testCase = z.strictObject({
  name: z.string().min(1),
  now: isoTime.optional(),
  results: z.array(z.strictObject({ ...call, result: z.unknown(), is_error: z.boolean().optional() })).default([]),
  earlier: z.array(z.strictObject(call)).default([]),
  call: z.strictObject(call),
  violations: z.array(z.string()),
  answers: z.record(z.string(), z.enum(["yes", "no"])).default({}),
  objections: z.array(z.string()).default([]),
});
const fileShape = { format: z.literal(CASES_FORMAT).optional(), now: isoTime.optional(), cases: z.array(testCase) };

/** A proposed call after some tool results, and what the checks must make of it. */
export type Case = z.output<typeof testCase>;

/** Problems go to the folder. */
export async function readCases(folder: BundleFolder, file: string): Promise<Case[]> {
  const yaml = await folder.yaml(file);
  if (yaml === undefined) return [];
  const { now, cases = [] } = folder.fields(file, "", fileShape, yaml);
  return cases.map((each) => ({ ...each, now: each.now ?? now }));
}
