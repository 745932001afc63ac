// What a report's file holds for its page. Whatever the gate decides or counts is worked out beforehand.
import type { CitingCheck, Clause } from "../../bundle/coverage.js";
import type { AgentMessage, TextMessage } from "../../conversation/message.js";
import type { CallVerdict, Outcome } from "../../gate/verdict.js";
import type { DecisionPlace, ReplaySummary } from "../replay/result.js";

/** Episodes are packed in blocks of this many, and a block is unpacked when one of its decisions is opened. */
export const EPISODES_PER_BLOCK = 32;

/** One position of the threshold's slider, with the figures that a replay would give there. */
export type Stop = Pick<ReplaySummary, "threshold" | "rates" | "controls" | "addedByJudge" | "tools" | "questions">;

/** What the gate makes of a decision, from one stop until the next ruling's. */
export interface Ruling {
  from: number;
  outcome: Outcome;
  /** The findings, by `checkOf`. */
  checks: string[];
  /** The ids of the questions that fail. */
  failed: string[];
}

/** Its `episode` counts only the episodes that the report holds. */
export interface Row extends DecisionPlace {
  /** Counts from 1, and names the decision in a link. */
  number: number;
  /** The start of the call's arguments, or of the reply. */
  preview: string;
  /** A hand-off is only counted where there is no judge or no checklist. */
  isChecked: boolean;
  rulings: Ruling[];
  /** Where a second gate disagrees: its findings. */
  second?: string[];
}

export interface PolicyView {
  clauses: (Omit<Clause, "checks"> & { checks: (CitingCheck & { badIf?: "yes" | "no" })[] })[];
  rules: { tool: string; rule: string }[];
  /** Tools whose code does not say what it checks, so that no clause can list it. */
  undeclared: string[];
  untested: readonly string[];
  /** The questions and steps that the judge's calibration switches off. */
  dropped: string[];
}

export interface Overview {
  /** Without what the rows show: `missed`, and the differences on calls that the first gate checked. */
  summary: ReplaySummary;
  judge: { isKev: boolean; statement: string };
  /** The same statement, for the second gate of a comparison. */
  secondJudge?: string;
  /** By rising threshold. There is only one when no write has a judge's answers. */
  stops: Stop[];
  /** The stop at which the replay ran. */
  ownStop: number;
  rows: Row[];
  policy?: PolicyView;
}

export type Turn = TextMessage | AgentMessage | { role: "tool"; text: string; isError: boolean; tool?: string };

export interface Detail {
  number: number;
  arguments?: string;
  /** At the last stop, and so with every finding that any stop has. */
  verdict: CallVerdict;
  /** At the replay's own threshold. */
  feedback: string;
}

export interface PackedEpisode {
  turns: Turn[];
  details: Detail[];
}

export const rulingAt = ({ rulings }: Row, stop: number): Ruling =>
  rulings.findLast(({ from }) => from <= stop) as Ruling;
