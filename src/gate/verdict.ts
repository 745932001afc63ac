import type { PolicyLine } from "../bundle/policy.js";

/** `error` means that nothing was found, but that the gate could not finish checking. */
export type Outcome = "pass" | "flag" | "error";

export interface Finding {
  /** The argument check, derive code, the judge, or a failure of one of the last two. */
  source: "arguments" | "code" | "judge" | "error";
  id: string;
  text: string;
  tool: string;
  toolCallId: string;
  /** For a judge's finding, the probability of yes. */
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
  /** Its place among the proposal's calls, which is unique where ids are not. */
  index: number;
  tool: string;
  toolCallId: string;
  outcome: Outcome;
  findings: Finding[];
  facts: string[];
  questions: QuestionResult[];
}

export interface Decision {
  outcome: Outcome;
  findings: Finding[];
  /** What to tell the agent. Empty on a pass. */
  feedback: string;
  /** One entry per write in the proposal. */
  calls: CallVerdict[];
  /** What limits this verdict, for the operator. */
  notes: string[];
  bundleHash: string;
}

export interface Verdict extends Decision {
  /** Milliseconds. Derive and judge times are sums over the proposal's writes. */
  timings: { totalMs: number; deriveMs: number; judgeMs: number };
}
