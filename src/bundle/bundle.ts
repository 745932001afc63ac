import type { Calibration } from "./calibration.js";
import type { Policy } from "./policy.js";
import type { Rule } from "./rule.js";

export const ROLES = ["read", "write", "handoff"] as const;
export type ToolRole = (typeof ROLES)[number];

export interface BundleQuestion {
  id: string;
  /** May hold `{argument}` placeholders. */
  text: string;
  badIf: "yes" | "no";
  lines: readonly number[];
}

/** One thing that a tool's derive code checks. */
export interface ViolationKind {
  id: string;
  /** What must hold, for people. */
  text: string;
  lines: readonly number[];
  disabled?: boolean;
}

export interface CodeFile {
  file: string;
  code: string;
}

export interface WriteTool {
  /** The arguments that its questions and code may rely on. */
  arguments: readonly string[];
  /** Those that can make the rule false, in the file's order. */
  questions: readonly BundleQuestion[];
  rule: Rule;
  /** The shared file, then the tool's own. Empty for a tool without derive code. */
  code: readonly CodeFile[];
  /** Code that cites lines itself need not declare its kinds. */
  violations?: readonly ViolationKind[];
}

/** Says that a list in a tool's result holds options, whose order means nothing. Paths are dotted. */
export interface SortHint {
  /** Absent when the result itself is the list. */
  list?: string | undefined;
  by: string;
}

export interface ChecklistStep {
  id: string;
  /** What is to be done, as the agent is told. */
  step: string;
  /** The ids of the problems that need it. */
  problems: readonly string[];
  /** A yes/no question: is it done, or ruled out? */
  settled: string;
  agentTools: readonly string[];
  lines: readonly number[];
}

/** What has to be tried before a user is handed to a person. */
export interface Checklist {
  /** A reply that has one of these may be a hand-off in words. */
  giveUpPhrases: readonly string[];
  /** Descriptions by id. */
  problems: Readonly<Record<string, string>>;
  steps: readonly ChecklistStep[];
}

export interface Bundle {
  name: string;
  /** The SHA-256 of every file that was loaded. */
  hash: string;
  /** Absent when the text is neither in the bundle nor supplied. */
  policy: Policy | undefined;
  /** The ISO time that the policy gives as the current one, if it gives any. */
  policyNow: string | undefined;
  /** The policy's lines that state no rule, such as a description of the records. */
  background?: readonly number[];
  /** The write tools whose compiled checks no recorded call has tested. */
  untested?: readonly string[];
  /** The IANA zone of the records' dates and times, if the bundle names one. */
  timeZone: string | undefined;
  roles: ReadonlyMap<string, ToolRole>;
  writes: ReadonlyMap<string, WriteTool>;
  sortHints: ReadonlyMap<string, SortHint>;
  checklist?: Checklist;
  /** All that the folder holds, one for each judge. */
  calibrations?: readonly Calibration[];
  /** The one that has been applied to the questions and steps above. */
  calibration?: Calibration;
}

export const PLACEHOLDER = /\{([^{}]*)\}/g;
