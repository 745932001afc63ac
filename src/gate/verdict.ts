import type { PolicyLine } from "../bundle/policy.js";
import type { StateSize } from "./state/fit.js";
import type { Check } from "./trigger.js";

/** `error` means that nothing was found, but that the gate could not finish checking. */
export type Outcome = "pass" | "flag" | "error";

export interface Finding {
  /** `error` is a failure of derive code or the judge, and `control` an experiment's blind flag. */
  source: "arguments" | "code" | "heuristic" | "judge" | "error" | "control";
  id: string;
  text: string;
  /** Absent for a finding on a reply's text. */
  tool?: string;
  toolCallId?: string;
  /** For a judge's finding: the probability of yes or, at the end of a turn, of the tool. */
  probability?: number;
  policyLines: PolicyLine[];
}

export interface QuestionResult {
  id: string;
  /** As it was asked, with its placeholders filled. */
  text: string;
  badIf: "yes" | "no";
  /** The probability of yes. */
  probability: number;
  /** Whether the judge was confident of the `badIf` answer. The rule decides whether that flags. */
  failed: boolean;
}

export interface CallVerdict {
  check: Check;
  /** Its place among the proposal's calls, which is unique where ids are not. A reply's text has none of these three. */
  index?: number;
  tool?: string;
  toolCallId?: string;
  outcome: Outcome;
  findings: Finding[];
  facts: string[];
  questions: QuestionResult[];
  /** Absent when the judge was not asked. */
  state?: StateSize;
}

export interface Decision {
  outcome: Outcome;
  findings: Finding[];
  /** What to tell the agent. Empty on a pass. */
  feedback: string;
  /** One entry for each call that was checked, or one for the reply's text. */
  calls: CallVerdict[];
  /** What limits this verdict, for the operator. */
  notes: string[];
  bundleHash?: string;
}

export interface Verdict extends Decision {
  /** Also the id of its record in the decision log. */
  id: string;
  /** Milliseconds. Derive and judge times are sums over the proposal's calls. */
  timings: { totalMs: number; deriveMs: number; judgeMs: number };
}
