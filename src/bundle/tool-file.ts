import { z } from "zod";
import { type JsonSchema, undeclaredArguments } from "../conversation/tools.js";
import { messageOf } from "../errors.js";
import { INPUT_LIMITS } from "../limits.js";
import { type BundleQuestion, PLACEHOLDER, type ViolationKind, type WriteTool } from "./bundle.js";
import type { BundleFolder } from "./folder.js";
import { linesPastEnd, type Policy } from "./policy.js";
import { ALWAYS_HOLDS, assumePassed, idsOf, parseRule, QUESTION_ID, type Rule } from "./rule.js";

const toolShape = {
  arguments: z.array(z.string()),
  derive: z.boolean().default(true),
  questions: z.array(z.unknown()).max(INPUT_LIMITS.checks).default([]),
  rule: z.string().optional(),
  violations: z.array(z.unknown()).max(INPUT_LIMITS.checks).default([]),
};
const checkShape = {
  id: z.string().regex(QUESTION_ID, 'expected letters, digits and _, and none of "and", "or" and "not"'),
  text: z.string().trim().min(1),
  lines: z.array(z.int().positive()).min(1),
  disabled: z.boolean().default(false),
};
const questionShape = { ...checkShape, bad_if: z.enum(["yes", "no"]) };

type Report = (problem: string) => void;

function readRule(text: string | undefined, ids: readonly string[], report: Report): Rule {
  if (text === undefined) return ALWAYS_HOLDS;
  try {
    const rule = parseRule(text);
    for (const id of new Set(idsOf(rule))) if (!ids.includes(id)) report(`rule: no question has the id "${id}"`);
    return rule;
  } catch (error) {
    report(`rule: ${messageOf(error)}`);
    return ALWAYS_HOLDS;
  }
}

/** Reads a write tool's questions and rule, and checks them against each other, the policy and the tool's schema. */
export async function readToolFile(
  folder: BundleFolder,
  file: string,
  { policy, schema }: { policy: Policy | undefined; schema: JsonSchema | undefined },
): Promise<(Omit<WriteTool, "code"> & { hasCode: boolean }) | undefined> {
  const yaml = await folder.yaml(file);
  if (yaml === undefined) return undefined;
  const report: Report = (problem) => folder.report(file, problem);
  const { arguments: names, derive = true, ...tool } = folder.fields(file, "", toolShape, yaml);
  for (const name of undeclaredArguments(names ?? [], schema ?? {})) {
    report(`arguments: the tool's definition has no "${name}"`);
  }

  const isNew = (field: string, id: string | undefined, lines: number[], earlier: { id: string }[]): id is string => {
    for (const problem of linesPastEnd(policy, lines)) report(`${field}.lines: ${problem}`);
    const isRepeat = earlier.some((check) => check.id === id);
    if (isRepeat) report(`${field}.id: "${id}" is used twice`);
    return !isRepeat && id !== undefined;
  };

  const questions: BundleQuestion[] = [];
  const switchedOff = new Set<string>();
  for (const [index, entry] of (tool.questions ?? []).entries()) {
    const field = `questions[${index}]`;
    const { id, text = "", bad_if = "no", lines = [], disabled } = folder.fields(file, field, questionShape, entry);
    for (const [placeholder, name = ""] of text.matchAll(PLACEHOLDER)) {
      if (names && !names.includes(name)) report(`${field}.text: ${placeholder} is not among the tool's arguments`);
    }
    if (isNew(field, id, lines, questions)) questions.push({ id, text, badIf: bad_if, lines });
    if (id && disabled) switchedOff.add(id);
  }

  const violations: ViolationKind[] = [];
  for (const [index, entry] of (tool.violations ?? []).entries()) {
    const field = `violations[${index}]`;
    const { id, text = "", lines = [], disabled } = folder.fields(file, field, checkShape, entry);
    if (isNew(field, id, lines, violations)) violations.push({ id, text, lines, disabled });
  }

  const ids = questions.map(({ id }) => id);
  if (tool.rule === undefined && ids.some((id) => !switchedOff.has(id)))
    report("rule: is required where there are questions");
  const checks = { arguments: names ?? [], questions, rule: readRule(tool.rule, ids, report), violations };
  return { ...withoutQuestions(checks, switchedOff), hasCode: derive };
}

/** Counts some questions as passed, and keeps only those that can still decide anything. */
export function withoutQuestions<Tool extends Pick<WriteTool, "questions" | "rule">>(
  tool: Tool,
  passed: ReadonlySet<string>,
): Tool {
  const rule = assumePassed(tool.rule, passed);
  const named = new Set(idsOf(rule));
  return { ...tool, rule, questions: tool.questions.filter(({ id }) => named.has(id)) };
}
