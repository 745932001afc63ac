const PURPOSE = `Agents often hand a user to a person before they have tried what the policy prescribes. Before a hand-off, the gate will ask
a small language model, the judge, which one problem the user has and whether each step of a checklist is settled. If a
step that this problem needs is still open, the hand-off is held back and the agent is told to take that step.`;

export const PROBLEMS = `# Your task: list the problems that the agent must try to solve

${PURPOSE}

List the kinds of problem for which the policy prescribes steps to try. Keep them few and distinct, as a user would report
them, and not by cause. Each has a snake_case \`id\` (not "other", which the gate adds), a \`description\` of a few words by
which the judge can tell it from the rest, and under \`needs\` the ids of the problems that the policy says must be fixed or
ruled out first, because this one cannot be solved while they last. Their steps will carry over to it.`;

export function stepsPrompt(problems: unknown): string {
  return `# Your task: write the hand-off checklist

${PURPOSE}

These are the problems. A step for one of them is carried over to those that need it, so you do not have to repeat it.

${JSON.stringify(problems)}

Give the steps in the policy's order, one for each cause that the policy has the agent check or fix, and each only once.

- Leave out identifying the user, and steps that only give information.
- Where later steps depend on a fact that only the user can tell, asking the user for it is a step of its own.
- \`id\`: in snake_case.
- \`step\`: what the agent is told to do, in one or two sentences: what to check, and what to do if it is at fault.
- \`problems\`: the ids of the problems for which the policy prescribes it.
- \`settled\`: one short yes/no question for the judge, which reads the conversation and cannot calculate. The answer is yes
  when the conversation shows that the step was done, that its cause was ruled out, or that the user refused it. A cause that
  nobody brought up has not been ruled out, so word the question such that silence means no.
- \`agent_tools\`: those of the agent's own tools, listed above, that the step uses. What the user does is not among them.
- \`lines\`: the policy's lines that prescribe it.`;
}
