import { SANDBOX } from "./material.js";

export function helpersPrompt(writes: readonly string[]): string {
  return `# Your task: write the shared helpers

Each of these tools will get a \`derive\` function that checks a proposed call against the tool results so far:
${writes.join(", ")}.
Those functions are written separately, by someone who sees your code. Write the script that runs before each of them,
with what two or more of them will need:

- For each kind of record, a function that gives its current state from \`results\`, or undefined when it has not been seen.
  Draw on every tool that can show it, and take later successful writes into account.
- Look-ups within records, and tables and sums that the policy defines for several tools.
- Small conversions that make wrongly typed arguments safe to use.

Helpers are pure functions and constants. They find and calculate; they do not judge, and report no violation. Do not
define \`derive\`. Give each a one-line comment that says what it returns. Write no more than will be used.

${SANDBOX}`;
}
