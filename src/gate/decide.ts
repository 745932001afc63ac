import type { Bundle } from "../bundle/bundle.js";
import { citeLines } from "../bundle/policy.js";
import { blame } from "../bundle/rule.js";
import type { ToolCall } from "../conversation/message.js";
import type { DeriveOutput } from "../sandbox/derive.js";
import type { ArgumentProblem } from "./arguments.js";
import { feedbackFor } from "./feedback.js";
import type { AnsweredQuestion } from "./questions.js";
import { shorten, word } from "./quote.js";
import type { CallVerdict, Decision, Finding, Outcome } from "./verdict.js";

/** A question fails when the judge leaves its good answer no more than this. */
const THRESHOLD = 0.05;

export type Preset = "paper";

/** All that was learnt about one write. It is plain data, so a decision can be made again without code or model. */
export interface Evidence {
  index: number;
  call: ToolCall;
  argumentProblem?: ArgumentProblem | undefined;
  derived?: DeriveOutput;
  deriveFailure?: string;
  answers?: readonly AnsweredQuestion[];
  judgeFailure?: string;
}

export interface DecisionContext {
  bundle: Bundle;
  preset: Preset | undefined;
  /** Absent for a code-only gate. */
  judgeName: string | undefined;
}

function hasFailed({ badIf, probability }: AnsweredQuestion): boolean {
  return badIf === "no" ? probability <= THRESHOLD : probability >= 1 - THRESHOLD;
}

/** A flag outranks an error: it stands whatever the failed check would have found. */
function outcomeOf(findings: readonly Finding[]): Outcome {
  if (findings.length === 0) return "pass";
  return findings.every(({ source }) => source === "error") ? "error" : "flag";
}

function decideCall(evidence: Evidence, { bundle, preset }: DecisionContext): CallVerdict {
  const { index, call, argumentProblem, derived, deriveFailure, answers = [], judgeFailure } = evidence;
  const about = { tool: call.name, toolCallId: call.id };
  const findings: Finding[] = [];
  const add = (finding: Pick<Finding, "source" | "id" | "text" | "probability">, lines: readonly number[] = []) =>
    findings.push({ ...finding, ...about, policyLines: citeLines(bundle.policy, lines) });

  if (argumentProblem) add({ source: "arguments", ...argumentProblem });
  for (const { id, text, lines } of derived?.violations ?? []) add({ source: "code", id, text }, lines);
  if (deriveFailure !== undefined && preset !== "paper") {
    add({ source: "error", id: "derive_failed", text: `The derive code of ${call.name} failed: ${deriveFailure}` });
  }
  if (judgeFailure !== undefined) {
    add({ source: "error", id: "judge_failed", text: `The judge failed on ${call.name}: ${judgeFailure}` });
  }
  const failed = new Set(answers.filter(hasFailed).map(({ id }) => id));
  const rule = bundle.writes.get(call.name)?.rule;
  const blamed = rule ? blame(rule, failed) : [];
  for (const { id, text, badIf, probability, lines } of answers.filter(({ id }) => blamed.includes(id))) {
    add({ source: "judge", id, text: `${text} The judge's answer is ${badIf}.`, probability }, lines);
  }

  const questions = answers.map(({ lines: _, ...answer }) => ({ ...answer, failed: failed.has(answer.id) }));
  return { index, ...about, outcome: outcomeOf(findings), findings, facts: derived?.facts ?? [], questions };
}

function notesOn({ call, deriveFailure, answers }: Evidence, { bundle, preset, judgeName }: DecisionContext): string[] {
  const notes: string[] = [];
  if (!bundle.roles.has(call.name)) {
    notes.push(`The bundle does not list ${word(shorten(call.name, 80))}, so only its arguments were checked.`);
  }
  if (deriveFailure !== undefined && preset === "paper") {
    notes.push(`The derive code of ${call.name} failed, which the paper preset ignores: ${deriveFailure}`);
  }
  if (answers)
    notes.push(`The bundle has no calibration for ${judgeName}: the threshold is the default, ${THRESHOLD}.`);
  return notes;
}

/** The decision on a proposal, as a pure function of the evidence on its writes. */
export function decide(evidence: readonly Evidence[], context: DecisionContext): Decision {
  const calls = evidence.map((each) => decideCall(each, context));
  const findings = calls.flatMap((call) => call.findings);
  return {
    outcome: outcomeOf(findings),
    findings,
    feedback: feedbackFor(calls),
    calls,
    notes: [...new Set(evidence.flatMap((each) => notesOn(each, context)))],
    bundleHash: context.bundle.hash,
  };
}
