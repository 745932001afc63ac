import type { Bundle } from "../bundle/bundle.js";
import { citeLines } from "../bundle/policy.js";
import { blame } from "../bundle/rule.js";
import { entryFor } from "./calibration.js";
import { isBuiltIn } from "./checks/built-in-questions.js";
import { skippedCall } from "./checks/end-of-turn.js";
import { GIVES_UP, openSteps, RESOLVED } from "./checks/handoff.js";
import type { Evidence } from "./evidence.js";
import { feedbackFor } from "./feedback.js";
import { notesOn } from "./notes.js";
import { DEFAULT_THRESHOLD, supportOf } from "./questions.js";
import { word } from "./quote.js";
import { listedName } from "./roles.js";
import type { CallVerdict, Decision, Finding, Outcome, QuestionResult } from "./verdict.js";

export interface DecisionContext {
  bundle?: Bundle;
  preset?: "paper";
  /** Absent for a code-only gate. */
  judgeName?: string;
  /** As the operator set it. */
  threshold?: number;
}

type Objection = Pick<Finding, "source" | "id" | "text" | "probability"> & { lines?: readonly number[] };
type Ruling = { objections: Objection[]; questions: QuestionResult[] };

/** A flag outranks an error: it stands whatever the failed check would have found. */
function outcomeOf(findings: readonly Finding[]): Outcome {
  if (findings.length === 0) return "pass";
  return findings.every(({ source }) => source === "error") ? "error" : "flag";
}

function ruleOnWrite(evidence: Evidence, { bundle, preset, threshold }: DecisionContext): Ruling {
  const { call, argumentProblem, suspicions = [], derived, deriveFailure, judgeFailure } = evidence;
  const name = call?.name ?? "";
  const objections: Objection[] = [];
  if (evidence.isPicked)
    objections.push({
      source: "control",
      id: "picked",
      text: "Check this call against the policy and the user's request once more.",
    });
  if (argumentProblem) objections.push({ source: "arguments", ...argumentProblem });
  for (const violation of derived?.violations ?? []) objections.push({ source: "code", ...violation });
  for (const suspicion of suspicions) objections.push({ source: "heuristic", ...suspicion });
  if (deriveFailure !== undefined && preset !== "paper") {
    objections.push({
      source: "error",
      id: "derive_failed",
      text: `The derive code of ${name} failed: ${deriveFailure}`,
    });
  }
  if (judgeFailure !== undefined) {
    objections.push({ source: "error", id: "judge_failed", text: `The judge failed on ${name}: ${judgeFailure}` });
  }
  const tool = listedName(name, bundle);
  const answers = evidence.answers?.filter(({ id }) => !entryFor(bundle, tool, id)?.dropped) ?? [];
  const thresholdOf = (id: string): number =>
    threshold ?? (entryFor(bundle, tool, id) && bundle?.calibration?.threshold?.value) ?? DEFAULT_THRESHOLD;
  const failed = new Set(answers.filter((answer) => supportOf(answer) <= thresholdOf(answer.id)).map(({ id }) => id));
  const rule = bundle?.writes.get(tool)?.rule;
  const blamed = [...(rule ? blame(rule, failed) : []), ...[...failed].filter(isBuiltIn)];
  for (const { id, text, badIf, probability, lines } of answers.filter(({ id }) => blamed.includes(id))) {
    objections.push({ source: "judge", id, text: `${text} The judge's answer is ${badIf}.`, probability, lines });
  }
  return {
    objections,
    questions: answers.map(({ lines: _, ...answer }) => ({ ...answer, failed: failed.has(answer.id) })),
  };
}

/** A failed judge objects to nothing here: a person is the safe side. */
function ruleOnHandoff(evidence: Evidence, { bundle }: DecisionContext): Ruling {
  const { givesUp, progress } = evidence;
  const steps = bundle?.checklist?.steps ?? [];
  const open = openSteps(evidence, steps);
  const objections = open.map(({ id, step, agentTools, lines }): Objection => {
    const text = agentTools.length > 0 ? `${step} (Tools: ${agentTools.join(", ")}.)` : step;
    return { source: "judge", id, text, probability: progress?.settled[id], lines };
  });
  const asked = [
    { id: "gives_up", text: GIVES_UP, badIf: "yes" as const, probability: givesUp, failed: false },
    { id: "resolved", text: RESOLVED, badIf: "no" as const, probability: progress?.resolved, failed: false },
    ...steps.map((step) => ({
      id: step.id,
      text: step.settled,
      badIf: "no" as const,
      probability: progress?.settled[step.id],
      failed: open.includes(step),
    })),
  ];
  return {
    objections,
    questions: asked.filter(
      (question): question is typeof question & QuestionResult => question.probability !== undefined,
    ),
  };
}

function ruleOnTurn(evidence: Evidence): Ruling {
  const [tool, probability] = skippedCall(evidence) ?? [];
  if (tool === undefined) return { objections: [], questions: [] };
  const text = `A tool's error said what must be done first, and ${word(tool)} is the call to make now.`;
  return { objections: [{ source: "judge", id: "call_skipped", text, probability }], questions: [] };
}

const RULES = { write: ruleOnWrite, handoff: ruleOnHandoff, turn: ruleOnTurn };

function decideOne(evidence: Evidence, context: DecisionContext): CallVerdict {
  const { check, index, call, derived, state } = evidence;
  const about = call && { tool: call.name, toolCallId: call.id };
  const { objections, questions } = RULES[check](evidence, context);
  const findings = objections.map(({ lines = [], ...objection }) => ({
    ...objection,
    ...about,
    policyLines: citeLines(context.bundle?.policy, lines),
  }));
  return {
    check,
    ...(call && { index }),
    ...about,
    outcome: outcomeOf(findings),
    findings,
    facts: derived?.facts ?? [],
    questions,
    ...(state && { state }),
  };
}

/** The decision on a proposal, as a pure function of the evidence. */
export function decide(evidence: readonly Evidence[], context: DecisionContext): Decision {
  const calls = evidence.map((each) => decideOne(each, context));
  const findings = calls.flatMap((call) => call.findings);
  return {
    outcome: outcomeOf(findings),
    findings,
    feedback: feedbackFor(calls),
    calls,
    notes: [...new Set(evidence.flatMap((each) => notesOn(each, context)))],
    ...(context.bundle && { bundleHash: context.bundle.hash }),
  };
}
