// What a replay gives. All of it but the bundle and the messages is plain JSON.

import type { Bundle } from "../../bundle/bundle.js";
import type { JudgeIdentity } from "../../bundle/calibration.js";
import type { Message, ToolCall } from "../../conversation/message.js";
import type { CallVerdict, Finding } from "../../gate/verdict.js";
import type { Estimate, Resampled } from "../statistics.js";

/** `rejected` is a call without a label whose tool returned an error. */
export const LABELS = ["right", "wrong", "rejected", "unlabelled"] as const;
export type Label = (typeof LABELS)[number];

/** Write calls, hand-off calls, replies that give up in words, and replies that end a turn after a tool's error. */
export const KINDS = ["writes", "handoffs", "giveUps", "turns"] as const;
export type Kind = (typeof KINDS)[number];

export type Counts = Record<Label, { total: number; flagged: number }>;

export type { Estimate, Resampled };

export interface Rate {
  total: number;
  /** For the random control, the expected number, which need not be whole. */
  flagged: number;
  /** As a fraction, with a 95% interval from resampling tasks. Absent when the total is 0. */
  share?: Estimate;
}

export type Rates = Record<Label, Rate>;

/** Where a decision is: in which episode, and where in its conversation. */
export interface DecisionPlace {
  /** Counts the replayed episodes from 0. */
  episode: number;
  /** Such as `runs.jsonl:12`. */
  place: string;
  /** The task's id or, for an episode that names none, its place. */
  task: string;
  /** The index of the proposal in the episode's messages. Absent for a line of the decision log, which has none. */
  message?: number;
  /** The call's place among the proposal's calls. Absent, like `tool`, for a reply. */
  index?: number;
  tool?: string;
  kind: Kind;
  label: Label;
}

/** What the gate makes of one recorded call, or of one reply. */
export interface ReplayedDecision extends DecisionPlace {
  call?: ToolCall;
  /** The findings, facts and probabilities. `verdict.state` has the tokens that the judge read. */
  verdict: CallVerdict;
  /** What the agent would be told about the whole proposal. Empty when that passes. */
  feedback: string;
  /** A finding or an error names it. */
  isFlagged: boolean;
  /** Whether code alone would flag it. Absent under a control that runs no code. */
  isFlaggedByCode?: boolean;
  /** Whether the judge alone would. Absent without a judge, and when code stopped the call before it was asked. */
  isFlaggedByJudge?: boolean;
  /** The judge failed on this hand-off or reply, which the gate therefore let through. */
  isUnanswered?: boolean;
  /** For a write that the judge answered on: the least threshold at which the judge flags it, from 0 to 1. */
  judgeScore?: number;
  /** Milliseconds, for the whole proposal. Absent when stored answers leave the judge's time unknown. */
  timings?: Timings;
}

export interface Timings {
  totalMs: number;
  deriveMs: number;
  judgeMs: number;
  /** `judgeMs` is that of an earlier request, stored with its answers. */
  isStored: boolean;
  /** The most requests that the judge had in hand meanwhile. Absent when that is not known. */
  atOnce?: number;
}

export interface ReplayedEpisode {
  place: string;
  id?: string;
  taskId?: string;
  solved?: boolean;
  /** Empty for a line of the decision log. */
  messages: readonly Message[];
  decisions: ReplayedDecision[];
}

/** The gate's figures on writes, and those that it has to beat. */
export interface Controls {
  gate: Rates;
  /** Null, like `judgeOnly`, when the replay had no such checks. */
  codeOnly: Rates | null;
  judgeOnly: Rates | null;
  /** Flags blindly, as often as the gate flags right writes or, without any, the writes of an average task. */
  random: Rates;
}

/** How often one question, checklist step or kind of violation flagged, among the calls that it could have. */
export interface CheckFigures {
  /** Absent for a checklist step and for the end of a turn. */
  tool?: string;
  source: Finding["source"];
  id: string;
  rates: Rates;
}

/** How well the judge's score ranks wrong writes before right ones: 0.5 is chance. */
export interface Auroc {
  right: number;
  wrong: number;
  /** Absent unless there are some of each. */
  area?: Resampled;
}

export interface Spread {
  count: number;
  median: number;
  p95: number;
  max: number;
}

/** What a replay checked with. */
export interface Setup {
  bundle?: { name: string; sha256: string };
  judge?: JudgeIdentity & { validatedContext?: number };
  /** The option's, else the calibration's, else the default. */
  threshold: number;
  isCalibrated: boolean;
}

/** A call that one gate flags and the other passes. Each list has that gate's findings, as `source:id`. */
export interface Difference extends DecisionPlace {
  first: string[];
  second: string[];
}

/** A second gate on the same episodes. */
export interface Comparison extends Setup {
  /** The second gate's figures. */
  rates: Record<Kind, Rates>;
  /** Proposals that the second gate could not check. */
  errors: number;
  /** The calls and replies that either gate checked, and those on which they agree. */
  total: number;
  agreed: number;
  /** The second gate's share of flagged writes less the first's. Absent for a label without writes. */
  change: Partial<Record<Label, Resampled>>;
  differences: Difference[];
}

export interface ReplaySummary extends Setup, Record<Kind, Counts> {
  episodes: number;
  tasks: number;
  /** Records that could not be read. */
  unreadable: number;
  /** Proposals that the gate could not check. */
  errors: number;
  /** The counts again, with shares and intervals. */
  rates: Record<Kind, Rates>;
  controls: Controls;
  /** The wrong writes that only the judge caught, and the right ones that only it flagged. Null without both parts. */
  addedByJudge: Rates | null;
  tools: { tool: string; kind: Kind; rates: Rates }[];
  /** Every question and checklist step that the judge answered. */
  questions: CheckFigures[];
  /** Every other kind of finding that occurred. */
  violations: CheckFigures[];
  /** Split at `judge.validatedContext`. Null when the judge scored no write. */
  auroc: { all: Auroc; within: Auroc; past: Auroc } | null;
  /** The wrong writes that passed. `brokeNothing` is false where a question failed and the rule still held. */
  missed: (DecisionPlace & { brokeNothing: boolean })[];
  /** Milliseconds for each checked proposal, without read-ahead. `stored` of them rest on stored times. */
  latency: (Spread & { stored: number; atOnce?: number }) | null;
  /** Of the judge's states. */
  tokens: (Spread & { total: number; pastValidatedLength: number }) | null;
  /** Requests that went to the judge, and those that stored answers served. */
  requests: { asked: number; stored: number };
  comparison?: Comparison;
  notes: string[];
}

export interface Replay {
  summary: ReplaySummary;
  /** As it was applied: without what the judge's calibration drops. */
  bundle: Bundle | undefined;
  /** Those with a decision, in order. Empty without `keepEpisodes`: each conversation is let go once it is counted. */
  episodes: ReplayedEpisode[];
}
