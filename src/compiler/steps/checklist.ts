import { z } from "zod";
import { CHECKLIST, OTHER_PROBLEM, readChecklist } from "../../bundle/checklist.js";
import { InputError } from "../../errors.js";
import { type ChecklistDocument, DraftFolder } from "../output/documents.js";
import { PROBLEMS, stepsPrompt } from "../prompts/checklist.js";
import { earlierChecks } from "../prompts/material.js";
import { lines, text } from "./fields.js";
import { ask, blankLines, type Job } from "./job.js";

const id = z.string().regex(/^[a-z]\w*$/);
const problemsAnswer = z.object({ problems: z.array(z.object({ id, description: text, needs: z.array(id) })) });
const stepsAnswer = z.object({
  steps: z.array(z.object({ id, step: text, problems: z.array(id), settled: text, agent_tools: z.array(text), lines })),
});
type Problem = z.output<typeof problemsAnswer>["problems"][number];

function faultsOf({ problems }: { problems: Problem[] }): string[] {
  const ids = problems.map((problem) => problem.id);
  const taken = ids.filter((id, index) => id === OTHER_PROBLEM || ids.indexOf(id) < index);
  const unknown = problems.flatMap(({ needs }) => needs).filter((id) => !ids.includes(id));
  return [...taken.map((id) => `The id ${id} is taken.`), ...unknown.map((id) => `No problem has the id ${id}.`)];
}

/** These problems, and all that cannot be solved while one of them lasts. */
function withDependents(ids: readonly string[], problems: readonly Problem[]): string[] {
  const all = new Set(ids);
  for (const id of all) for (const problem of problems) if (problem.needs.includes(id)) all.add(problem.id);
  return [...all];
}

export async function writeChecklist(job: Job): Promise<ChecklistDocument> {
  const earlier = earlierChecks(job.lock.outlineFor(CHECKLIST, job.material + PROBLEMS));
  const { problems } = await ask(job, {
    name: "checklist-problems",
    prompt: PROBLEMS + earlier,
    schema: problemsAnswer,
    problemsOf: faultsOf,
  });
  if (problems.length === 0) throw new InputError("the policy prescribes no steps before a hand-off: drop --checklist");
  const documentOf = ({ steps }: z.output<typeof stepsAnswer>): ChecklistDocument => ({
    problems: Object.fromEntries(problems.map(({ id, description }) => [id, description])),
    steps: steps.map((step) => ({ ...step, problems: withDependents(step.problems, problems) })),
  });
  const problemsOf = async (answer: z.output<typeof stepsAnswer>): Promise<string[]> => {
    const folder = new DraftFolder({ [CHECKLIST]: documentOf(answer) });
    await readChecklist(folder, job.policy);
    const unknown = answer.steps.flatMap((step) => step.agent_tools).filter((tool) => !job.tools.has(tool));
    return [
      ...folder.problems,
      ...blankLines(job.policy, answer.steps),
      ...unknown.map((tool) => `${tool} is not one of the agent's tools.`),
    ];
  };
  const prompt = stepsPrompt(problems) + earlier;
  return documentOf(await ask(job, { name: "checklist-steps", prompt, schema: stepsAnswer, problemsOf }));
}
