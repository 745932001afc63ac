import { counted, printable } from "../text.js";
import type { CallVerdict, Finding, Verdict } from "./verdict.js";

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
  const heading = `${outcome.toUpperCase()} (${counted(calls.length, "check")}, ${Math.round(timings.totalMs)} ms)`;
  return [heading, ...calls.flatMap(callLines), ...notes.map((note) => `Note: ${note}`)].map(printable).join("\n");
}
