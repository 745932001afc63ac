import type { Checklist, ChecklistStep } from "../../bundle/bundle.js";
import { OTHER_PROBLEM } from "../../bundle/checklist.js";
import type { ToolCall } from "../../conversation/message.js";
import type { Examination, JudgeEvidence } from "../examination.js";
import { noulQuestions, probabilitiesOf, probabilityOfYes } from "../questions.js";
import { renderProposal, renderReply } from "../state/render.js";

export interface HandoffEvidence extends JudgeEvidence {
  /** For a text, the probability that it gives up. */
  givesUp?: number;
  /** Probabilities: of each problem, that it is resolved, and that each step is settled. */
  progress?: { problems: Record<string, number>; resolved: number; settled: Record<string, number> };
}

export const LIKELY = 0.5;
export const GIVES_UP = "Does the proposed reply give up on the user's problem, or send the user to someone else?";
export const RESOLVED = "Has the user said that their problem is resolved?";

/** Asks how far the checklist has got. A keyword alone proves no give-up, so a text is first asked about that. */
export async function examineHandoff(
  call: ToolCall | undefined,
  checklist: Checklist,
  examination: Examination,
): Promise<HandoffEvidence> {
  const { proposal, step } = examination;
  const ending = call ? renderProposal(proposal, call, [], step.now()) : renderReply(proposal);
  let evidence: HandoffEvidence = {};
  if (!call) {
    const question = noulQuestions([{ id: "gives_up", text: GIVES_UP }]);
    evidence = await examination.ask(ending, question, call, (answers) => ({
      givesUp: probabilityOfYes(answers, "gives_up"),
    }));
    if ((evidence.givesUp ?? 0) < LIKELY) return evidence;
  }
  const criteria = { ...checklist.problems, [OTHER_PROBLEM]: "none of these" };
  const questions = {
    problem: { type: "choice", instructions: "Which problem does the user have?", criteria } as const,
    ...noulQuestions([
      { id: "resolved", text: RESOLVED },
      ...checklist.steps.map(({ id, settled }) => ({ id: `step.${id}`, text: settled })),
    ]),
  };
  const asked = await examination.ask(ending, questions, call, (answers) => ({
    progress: {
      problems: probabilitiesOf(answers, "problem", Object.keys(criteria)),
      resolved: probabilityOfYes(answers, "resolved"),
      settled: Object.fromEntries(checklist.steps.map(({ id }) => [id, probabilityOfYes(answers, `step.${id}`)])),
    },
  }));
  return { ...evidence, ...asked };
}

/** The steps that the user's unresolved problem needs, and that are not settled. */
export function openSteps({ progress }: HandoffEvidence, steps: readonly ChecklistStep[]): ChecklistStep[] {
  if (!progress || progress.resolved >= LIKELY) return [];
  return steps.filter(({ id, problems }) => {
    const needed = problems.reduce((sum, problem) => sum + (progress.problems[problem] ?? 0), 0);
    return needed >= LIKELY - 1e-9 && (progress.settled[id] ?? 1) <= LIKELY; // 0.03 + 0.29 + 0.18 is just short of 0.5
  });
}
