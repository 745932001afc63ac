import type { ToolResult } from "../../conversation/message.js";
import { wallClockOf } from "../../conversation/time.js";
import { identifiersIn } from "../../gate/identifiers.js";
import { exactJsonOf } from "../../gate/state/flatten.js";
import { shorten } from "../../text.js";
import type { ToolAnswer } from "../steps/tool.js";
import type { Trial } from "../steps/trials.js";
import { SANDBOX } from "./material.js";
import { oneLine } from "./samples.js";
import { CASES, helpersSection, VIOLATIONS } from "./tool.js";

const MAX_RESULTS = 40;
const MAX_SIBLINGS = 12;
const OUTPUT_LENGTH = 4000;
const RECENT_RESULTS = 8;
const RELATED_RESULTS = 4;
const RESULT_LENGTH = 700;
/** A result that names what the call names is probably what the code went by, so more of it is shown. */
const RELATED_LENGTH = 2000;

export function describeTrial({ logged, now, output, crash }: Trial, index: number): string {
  const { messages, place, call, result } = logged;
  const ids = identifiersIn(exactJsonOf(call.arguments)).map(({ value }) => value);
  const results = messages.slice(0, place).filter((message) => message.role === "tool");
  const related = results.filter(({ text }) => ids.some((id) => text.includes(id))).slice(-RELATED_RESULTS);
  const describe = (earlier: ToolResult, at: number): string => {
    const heading = `${at + 1}. ${JSON.stringify(earlier.call?.name)} ${oneLine(earlier.call?.arguments ?? "{}", 300)}`;
    if (related.includes(earlier)) return `${heading} gave ${oneLine(earlier.text, RELATED_LENGTH)}`;
    const isRecent = at >= results.length - RECENT_RESULTS;
    return isRecent ? `${heading} gave ${oneLine(earlier.text, RESULT_LENGTH)}` : `${heading} (result not shown)`;
  };
  const message = messages[place];
  const siblings = message?.role === "agent" ? message.calls : [];
  return [
    `### Call ${index + 1}`,
    ...(now ? [`Local time: ${wallClockOf(now).toISOString().slice(0, 19)}`] : []),
    results.length > 0 ? "Results before it:" : "There was no result before it.",
    ...results.map(describe).slice(-MAX_RESULTS),
    ...siblings
      .filter((each, at) => at < MAX_SIBLINGS || each === call)
      .map((each) => {
        const label = each === call ? "THE CALL" : "In the same message";
        return `${label}: ${JSON.stringify(each.name)} ${oneLine(each.arguments, RELATED_LENGTH)}`;
      }),
    crash === undefined
      ? `The code reported: ${shorten(JSON.stringify(output), OUTPUT_LENGTH)}`
      : `The code crashed: ${JSON.stringify(crash)}`,
    ...(result?.isError ? [`The tool then refused the call: ${oneLine(result.text, 300)}`] : []),
  ].join("\n");
}

export function repairPrompt(
  tool: string,
  { violations, code, tests }: ToolAnswer,
  shared: string | undefined,
  recorded: string,
): string {
  const task = `# Your task: review the code for ${tool} on recorded calls

The code below has been run on calls that agents really made, with no gate in their way. Those agents often broke the
policy, and the tools enforce little of it. So a flag is not wrong for being frequent, nor because the tool accepted the
call. Hold each call shown against the policy and the results before it, and give a verdict with a short reason:

- \`policy_says_so\`: the code flagged it rightly. That includes a look-up that the policy calls for and the agent skipped.
  Keep the check.
- \`code_is_wrong\`: the code crashed, reported something that the policy and the records do not bear out, or missed a breach
  of the policy that the earlier results made certain.
- \`not_checkable\`: the tool refused a call that the code passed, but the policy or the earlier results give no ground to flag it.

Recorded calls also show how the tool behaves, which the code's author had to guess. In that light, two kinds of flag on an
accepted call are \`code_is_wrong\`, whatever the general guidance below says:

- It demands a look-up that the policy never tells the agent to make, for a condition that the tool enforces by itself, as
  its errors show. The call met the condition, and broke nothing. Flag only where the results show that it is not met.
- It rests on a line that forecasts what the system will do or allow, and gives the agent no order, while the tool's
  accepting the call shows that the forecast does not reach this far. Where such a line is the only reason to read an order
  in another line strictly, the looser reading is a fair one too.

Then fix the cause of each \`code_is_wrong\` in general, never for the one call, and add a case for it. Do not weaken or
remove a check that the policy supports. Keep the facts' wording, which questions rely on. You cannot change the shared
helpers: where one is at fault, write your own under another name. Give \`code\`, \`violations\` and \`tests\` whole where they
change, and null where they do not.`;
  return [
    task,
    SANDBOX,
    ...(shared ? [helpersSection(shared)] : []),
    VIOLATIONS,
    CASES,
    `## The present code\n\n\`\`\`js\n${code.trim()}\n\`\`\``,
    `violations: ${JSON.stringify(violations)}\n\ntests: ${JSON.stringify(tests)}`,
    "## Recorded calls\n\nLong results are cut here; the code saw them whole.",
    recorded,
  ].join("\n\n");
}
