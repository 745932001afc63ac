import { z } from "zod";
import type { WriteTool } from "../../bundle/bundle.js";
import { readToolFile } from "../../bundle/tool-file.js";
import { isRecord, jsonOrUndefined } from "../../conversation/shape.js";
import { readNow } from "../../conversation/time.js";
import { messageOf } from "../../errors.js";
import { isoTime, readCases } from "../cases/case-file.js";
import { runCase } from "../cases/run-case.js";
import { casesDocument, DraftFolder, filesOf, SHARED, toolDocument } from "../output/documents.js";
import { earlierChecks } from "../prompts/material.js";
import { toolPrompt } from "../prompts/tool.js";
import { lines, text } from "./fields.js";
import { ask, blankLines, type Job } from "./job.js";

const MAX_QUESTIONS = 21;

// Structured output allows no object of free shape, hence JSON in a string.
const argumentsText = z.string().refine((json) => isRecord(jsonOrUndefined(json)), "expected a JSON object as text");

export const toolAnswer = z.object({
  arguments: z.array(text),
  violations: z.array(z.object({ id: text, text, lines })),
  code: text,
  questions: z.array(z.object({ id: text, text, bad_if: z.enum(["yes", "no"]), lines })).max(MAX_QUESTIONS),
  rule: z.string().trim(),
  tests: z.object({
    now: isoTime,
    results: z.array(z.object({ key: text, tool: text, arguments: argumentsText, result: z.string() })),
    cases: z.array(
      z.object({
        name: text,
        results: z.array(text),
        earlier: z.array(z.object({ tool: text, arguments: argumentsText })),
        arguments: argumentsText,
        violations: z.array(text),
      }),
    ),
  }),
});

export type ToolAnswer = z.output<typeof toolAnswer>;

export function codeOf(tool: string, { code }: ToolAnswer, shared: string | undefined): WriteTool["code"] {
  return [...(shared ? [{ file: SHARED, code: shared }] : []), { file: filesOf(tool).code, code }];
}

function gapsInCases({ violations, tests: { results, cases } }: ToolAnswer): string[] {
  const keys = new Set(results.map(({ key }) => key));
  const unknown = cases.flatMap((each) => each.results).filter((key) => !keys.has(key));
  const unshown = violations.filter(({ id }) => !cases.some((each) => each.violations.includes(id)));
  return [
    ...(keys.size < results.length ? ["Two of tests.results have the same key."] : []),
    ...[...new Set(unknown)].map((key) => `No result has the key "${key}".`),
    ...(cases.some((each) => each.violations.length === 0) ? [] : ["There is no case that passes."]),
    ...unshown.map(({ id }) => `No case shows the violation ${id}.`),
  ];
}

/** Loads the answer as the gate would, and runs its cases in the real sandbox. */
export async function problemsOfTool(job: Job, name: string, answer: ToolAnswer, shared?: string): Promise<string[]> {
  const { policy, tools, sandbox } = job;
  const files = filesOf(name);
  const gaps = gapsInCases(answer);
  const folder = new DraftFolder({ [files.checks]: toolDocument(answer), [files.cases]: casesDocument(name, answer) });
  const checks = await readToolFile(folder, files.checks, { policy, schema: tools.get(name)?.schema });
  const cases = gaps.length > 0 ? [] : await readCases(folder, files.cases);
  const code = codeOf(name, answer, shared);
  const problems = [...folder.problems, ...gaps, ...blankLines(policy, [...answer.questions, ...answer.violations])];
  try {
    await sandbox.verify(code);
  } catch (error) {
    return [...problems, `The code does not load: ${messageOf(error)}`];
  }
  for (const given of cases) {
    const outcome = checks && (await runCase(sandbox, { ...checks, code }, given, readNow(given.now)));
    if (outcome && outcome.status !== "pass") problems.push(`The case "${given.name}": ${outcome.reason}`);
  }
  return problems;
}

/** Questions, rule, code and cases in one answer, so that what the code decides is not asked, and what it leaves is. */
export function writeTool(job: Job, name: string, shared: string | undefined): Promise<ToolAnswer> {
  const task = toolPrompt(name, shared);
  return ask(job, {
    name: `tool-${name}`,
    prompt: task + earlierChecks(job.lock.outlineFor(filesOf(name).checks, job.material + task)),
    schema: toolAnswer,
    problemsOf: (answer) => problemsOfTool(job, name, answer, shared),
  });
}
