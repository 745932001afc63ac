import type { CallVerdict, Finding, Verdict } from "./verdict.js";

/** Text from a conversation must not move a terminal's cursor or start a line of its own. */
export function printable(line: string): string {
  return line.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, " ");
}

function findingLines({ source, id, text, policyLines }: Finding): string[] {
  const cited = policyLines.map(({ line, text }) => `      policy line ${line}${text ? `: ${text}` : ""}`);
  return [`    [${source}: ${id}] ${text}`, ...cited];
}

function callLines({ tool, toolCallId, outcome, findings, facts, questions }: CallVerdict): string[] {
  const section = (title: string, lines: string[]): string[] => (lines.length > 0 ? [`  ${title}`, ...lines] : []);
  const factLines = facts.map((fact) => `    ${fact}`);
  const answerLines = questions.map(
    ({ probability, text, failed }) => `    ${probability.toFixed(3)}  ${text}${failed ? " (failed)" : ""}`,
  );
  return [
    `${tool ?? "The reply"}${toolCallId ? ` (${toolCallId})` : ""}: ${outcome}`,
    ...section("Findings", findings.flatMap(findingLines)),
    ...section("Facts", factLines),
    ...section("The judge's probability of yes", answerLines),
  ];
}

/** A verdict for a person at a terminal. */
export function formatVerdict({ outcome, calls, notes, timings }: Verdict): string {
  const checks = calls.length === 1 ? "1 check" : `${calls.length} checks`;
  const heading = `${outcome.toUpperCase()} (${checks}, ${Math.round(timings.totalMs)} ms)`;
  return [heading, ...calls.flatMap(callLines), ...notes.map((note) => `Note: ${note}`)].map(printable).join("\n");
}
