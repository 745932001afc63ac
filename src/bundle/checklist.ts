import { z } from "zod";
import { INPUT_LIMITS } from "../limits.js";
import type { Checklist, ChecklistStep } from "./bundle.js";
import type { BundleFolder } from "./folder.js";
import { linesPastEnd, type Policy } from "./policy.js";

export const CHECKLIST = "checklist.yaml";
/** The judge's choice of problem always has this last option. */
export const OTHER_PROBLEM = "other";

const GIVE_UP_PHRASES = [
  "transfer",
  "escalate",
  "human agent",
  "specialist",
  "unable to",
  "not able to",
  "cannot resolve",
  "can't resolve",
  "nothing more",
  "nothing else i can",
  "contact support",
];

const text = z.string().trim().min(1);
const id = z.string().regex(/^[a-z]\w*$/i, "expected a letter, then letters, digits and _");
const checklistShape = {
  give_up: z.array(text).default(GIVE_UP_PHRASES),
  problems: z.record(id, text),
  steps: z.array(z.unknown()).min(1).max(INPUT_LIMITS.checks),
};
const stepShape = {
  id,
  step: text,
  problems: z.array(z.string()).min(1),
  settled: text,
  agent_tools: z.array(text).default([]),
  lines: z.array(z.int().positive()).min(1),
  disabled: z.boolean().default(false),
};

export async function readChecklist(folder: BundleFolder, policy: Policy | undefined): Promise<Checklist | undefined> {
  const yaml = await folder.yaml(CHECKLIST);
  if (yaml === undefined) return undefined;
  const report = (problem: string): undefined => folder.report(CHECKLIST, problem);
  const { give_up = [], problems, steps: entries = [] } = folder.fields(CHECKLIST, "", checklistShape, yaml);
  if (problems && OTHER_PROBLEM in problems) report(`problems.${OTHER_PROBLEM}: the gate adds this one itself`);

  const steps: ChecklistStep[] = [];
  const ids = new Set<string | undefined>();
  for (const [index, entry] of entries.entries()) {
    const field = `steps[${index}]`;
    const {
      id,
      step = "",
      settled = "",
      agent_tools = [],
      lines = [],
      ...rest
    } = folder.fields(CHECKLIST, field, stepShape, entry);
    for (const name of rest.problems ?? []) {
      if (problems && !Object.hasOwn(problems, name)) report(`${field}.problems: no problem has the id "${name}"`);
    }
    for (const problem of linesPastEnd(policy, lines)) report(`${field}.lines: ${problem}`);
    if (id && ids.has(id)) report(`${field}.id: "${id}" is used twice`);
    else if (id && !rest.disabled)
      steps.push({ id, step, problems: [...new Set(rest.problems)], settled, agentTools: agent_tools, lines });
    ids.add(id);
  }
  return { giveUpPhrases: give_up, problems: problems ?? {}, steps };
}
