import { SANDBOX } from "./material.js";

export const VIOLATIONS = `## Violations and facts

\`derive\` returns \`{ facts, violations }\`.

A violation is \`{ id, text }\`, and blocks the call. Declare each kind under \`violations\` in your answer, with its \`id\`, a
sentence that says what must hold, and the policy \`lines\` that require it. The agent reads the \`text\` that the code
returns, so make it say what was expected and what was proposed, or which look-up is missing.

Go through the whole policy line by line, general rules included, and check everything about this tool that records and
arithmetic can decide: eligibility, status, ownership, time limits, counts, allowances, amounts and totals, what may and
may not change, and what may be done only once.

- Report only what the policy states. Never add a rule because it seems sensible, and where a line can fairly be read in
  two ways, block only what both readings forbid.
- A call must be able to do what the policy describes. It breaks the lines that describe the action if the records show
  that it names something that does not exist, is unavailable or is not part of the record concerned, if its amounts are
  not what the prices and fees come to, or if it draws on funds that do not cover it.
- Missing evidence is a violation where the policy allows the action only under a condition that a tool can show, and no
  result shows it. Name the look-up, so that the agent can make it and try again. Where any one of several grounds would
  do, it is a violation when the results show none of them and none is left that only the conversation could show.
- Otherwise what has not been seen is unknown, and no violation. Demand no look-up that could not change the outcome or
  that another result has made needless, and none merely to rule out an exception of which there is no sign.
- Other calls in the same message count towards limits, and the earlier ones may already have used up something that can
  be done once. They satisfy no prerequisite, as they may fail.
- Rules about the form of the conversation, such as tone or one call at a time, are not checked.

A fact is a short sentence for the judge. Give the conclusions that your questions need and that take a calculation or a
comparison of records, such as the amount that the user will pay, or what this call changes. The agent waits while facts
are read, so give at most six, and none that merely repeats an argument.`;

export const CASES = `## Cases

The cases are run against your code in the sandbox, and your answer is refused if one fails. Give at least one that passes,
and for each kind of violation one that shows it, alone if possible. Where the policy has a limit or an exception, add a
case that is just allowed.

\`tests.results\` is a pool of invented tool results in the real format, with only the fields that matter. Each has a \`key\`,
the \`tool\`, its \`arguments\` as JSON text, and the \`result\` text. Each of \`tests.cases\` has a \`name\` that says what it shows,
the keys of the \`results\` seen so far in order, the \`earlier\` calls of the same message (mostly none), the call's
\`arguments\` as JSON text, and the ids of exactly the \`violations\` that the code must report. \`tests.now\` is the time of all
cases, in ISO 8601 with an offset.`;

const QUESTIONS = `## Questions

The judge is a small language model. It reads the policy, the conversation with its tool results, the proposed call and
your facts, and gives the probability of yes for each question, separately. It reads well, but cannot calculate, count,
compare dates or follow a chain of reasoning. A question fails only when the judge is nearly certain of its \`bad_if\` answer.

Ask what only the conversation can show, and nothing that your code decides. Cover these four, as far as they apply:
1. Conditions of the policy that the records leave open, such as whether the user's reason is one that qualifies. Spell out
   what qualifies: the judge should not have to look it up.
2. Where each argument came from: did the user give or choose what is theirs to give or choose?
3. What the user wants: this action, on this thing, to this extent, and still so at the end.
4. Steps that must come first, such as stating the details and getting a clear yes.

Each question:
- is one short, plain yes/no question about one fact, that makes sense alone, with no negation to trip over;
- cannot get its bad answer on a proper call. Where a rule applies only sometimes, ask for the breach itself, with
  \`bad_if: "yes"\`, or pair it by \`or\` with a question that tells whether it applies;
- may name a top-level argument as \`{name}\`, which is replaced by its value. Do so for short values only, and use braces
  for nothing else;
- has a snake_case \`id\`, and cites the \`lines\` that it enforces: all lines of the rule, and no others.

A detailed policy gives 12 to 21 questions for a tool. Never give more, and do not pad a short policy or a simple tool.

## The rule

\`rule\` joins question ids with \`and\`, \`or\` and brackets. There is no \`not\`. An id means "this question did not fail",
whichever its \`bad_if\`, and the call is flagged when the rule is false. Use \`or\` where any one of several things
suffices. Where the records may already give a ground and otherwise the user's reason must, have the code state in a fact
whether they do, ask whether the facts say so, and join that by \`or\` with the question about the reason.`;

export function helpersSection(shared: string): string {
  return `## Shared helpers

This script runs before yours. Use its functions where they are right for the job, and do not declare its names again.

\`\`\`js
${shared.trim()}
\`\`\``;
}

export function toolPrompt(tool: string, shared: string | undefined): string {
  const task = `# Your task: write the checks for ${tool}

A call of this tool is checked twice. Your \`code\` decides what the records make certain. Then a judge answers your
\`questions\` about the conversation, and your \`rule\` combines the answers. List under \`arguments\` the top-level arguments
that the code or the questions use.`;
  return [task, SANDBOX, ...(shared ? [helpersSection(shared)] : []), VIOLATIONS, QUESTIONS, CASES].join("\n\n");
}
