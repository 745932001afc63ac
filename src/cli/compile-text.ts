import type { CompileResult, FinishedCompile, PendingCompile } from "../compiler/compile.js";
import { printable, shorten } from "../text.js";
import { formatCalibrated } from "./calibrate.js";
import { formatTable } from "./table.js";
import { testLines } from "./test.js";

const CHANGES = {
  added: "Added",
  changed: "Changed",
  removed: "Removed",
  kept: "Kept for your edits",
  review: "Kept for your edits, but the policy has changed under it or the compiler has dropped it: please review",
  withheld: "Made by the compiler, but not in force because of your edits: please review",
};

function choices({ roles, giveUp }: CompileResult): string[] {
  if (roles.length === 0) return [];
  const rows = roles.map(({ name, role, reason }) => [name, role, shorten(reason, 80)]);
  return [
    formatTable([["Tool", "Role (override with --roles)", ""], ...rows], 3),
    printable(`Give-up phrases, for a checklist (override with --give-up): ${giveUp.join(", ")}`),
  ];
}

function awaited({ pending }: PendingCompile): string {
  return [
    "Give each prompt to a language model in a chat of its own, save the reply as the answer, and compile again.",
    ...pending.flatMap(({ prompt, answer }) => [`  prompt: ${prompt}`, `  answer: ${answer}`]),
  ].join("\n");
}

function trials({ repairs }: FinishedCompile): string[] {
  const tools = Object.entries(repairs);
  const untested = tools.flatMap(([name, { calls }]) => (calls === 0 ? name : []));
  const leftOut = tools.flatMap(([name, { leftOut }]) => (leftOut > 0 ? `${leftOut} of ${name}` : []));
  const rows = tools.map(([name, r]) => [name, r.calls, r.flaggedBefore, r.upheld, r.faults, r.flaggedAfter]);
  const headings = ["Repair", "recorded calls", "flagged", "flags upheld", "faults found", "flagged now"];
  return [
    untested.length < tools.length && formatTable([headings, ...rows]),
    leftOut.length > 0 && `Calls left out, as malformed or for want of their time (--now): ${leftOut.join(", ")}.`,
    untested.length > 0 && `No recorded call has tested ${untested.join(", ")}. Run the gate in shadow mode first.`,
  ].filter((part) => part !== false);
}

function changed({ policyChanges: { added, removed }, changes }: FinishedCompile): string[] {
  const lines = (numbers: number[]): string => numbers.join(", ") || "none";
  const policy = `The policy has changed. New lines: ${lines(added)}. Old lines that are gone: ${lines(removed)}.`;
  const groups = Object.entries(CHANGES).flatMap(([kind, heading]) => {
    const items = changes.filter(({ change }) => change === kind).map(({ item }) => printable(`  ${item}`));
    return items.length > 0 ? [`${heading}:`, ...items].join("\n") : [];
  });
  return [...(added.length + removed.length > 0 ? [policy] : []), ...groups];
}

export function formatCompile(result: CompileResult, out: string): string {
  if (result.status === "pending") return [...choices(result), awaited(result)].join("\n\n");
  const { asked, stored, inputTokens, outputTokens } = result.usage;
  return [
    ...choices(result),
    ...trials(result),
    testLines(result.tests, true).join("\n"),
    ...(result.calibration ? [formatCalibrated(result.calibration)] : []),
    ...(result.notCalibrated ? [`Not calibrated: ${result.notCalibrated}`] : []),
    ...changed(result),
    `Answers: ${stored} stored and ${asked} new, for ${inputTokens} tokens in and ${outputTokens} out.\n` +
      `Compiled ${out}. Steps run: ${result.steps.join(", ")}.`,
  ].join("\n\n");
}
