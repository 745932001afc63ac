// Decides a replay again at each position of the slider, with the gate's own rules and the replay's own counting.

import { isDeepStrictEqual } from "node:util";
import type { Bundle } from "../../bundle/bundle.js";
import { decide } from "../../gate/decide.js";
import { supportOf } from "../../gate/questions.js";
import type { CallVerdict } from "../../gate/verdict.js";
import { byQuestion } from "../replay/breakdown.js";
import { byLabel } from "../replay/rates.js";
import type { Rate, Rates, Replay, ReplayedDecision } from "../replay/result.js";
import { type Row as Counted, checkOf, rowOf } from "../replay/rows.js";
import { headlineOf } from "../replay/summary.js";
import type { Ruling, Stop } from "./data.js";

/** Closest where a threshold is likely to be set. Past 0.5, a question would fail on the answer that the judge gave. */
const THRESHOLDS = [0.001, 0.005, 0.01, 0.02, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5];

export interface Sweep {
  stops: Stop[];
  ownStop: number;
  /** For each decision. */
  rulings: Ruling[][];
}

const isJudged = ({ judgeScore }: ReplayedDecision): boolean => judgeScore !== undefined;

export function decisionAt(
  decision: ReplayedDecision,
  threshold: number,
  bundle: Bundle | undefined,
): ReplayedDecision {
  if (!isJudged(decision)) return decision;
  const { call, index, tool = "", verdict } = decision;
  const asked = bundle?.writes.get(tool)?.questions;
  const answers = verdict.questions.map((answer) => ({
    ...answer,
    lines: asked?.find(({ id }) => id === answer.id)?.lines ?? [],
  }));
  const judged = decide([{ check: "write", call, index, answers }], { bundle, threshold }).calls[0] as CallVerdict;
  const findings = [...verdict.findings.filter(({ source }) => source !== "judge"), ...judged.findings];
  const isFlagged = findings.length > 0;
  return {
    ...decision,
    isFlagged,
    isFlaggedByJudge: judged.outcome === "flag",
    // The judge answers only where no check has failed, so the outcome is never an error.
    verdict: { ...verdict, findings, questions: judged.questions, outcome: isFlagged ? "flag" : "pass" },
  };
}

function rulingOf({ verdict: { outcome, findings, questions } }: ReplayedDecision): Omit<Ruling, "from"> {
  return {
    outcome,
    checks: findings.map(checkOf),
    failed: questions.filter(({ failed }) => failed).map(({ id }) => id),
  };
}

/** The slider shows a question's share without an interval, which spares resampling each at every stop. */
function plainRates(rows: readonly Counted[], isFlagged: (row: Counted) => boolean | undefined): Rates {
  return byLabel((label) => {
    const own = rows.filter((row) => row.label === label);
    const [total, flagged] = [own.length, own.filter(isFlagged).length];
    return { total, flagged, ...(total > 0 && { share: { value: flagged / total } }) } as Rate;
  });
}

const failingAt = ({ verdict }: ReplayedDecision, threshold: number): number =>
  verdict.questions.filter((question) => supportOf(question) <= threshold).length;

/** One decision at each stop. It is made again only where a further question fails. */
function courseOf(
  decision: ReplayedDecision,
  thresholds: readonly number[],
  { summary, bundle }: Replay,
): { rows: Counted[]; rulings: Ruling[] } {
  const rulings: Ruling[] = [];
  let last: { failing: number | undefined; row: Counted } | undefined;
  const rows = thresholds.map((threshold, from) => {
    // At its own stop, a calibration may have given the questions different thresholds.
    const isOwn = threshold === summary.threshold;
    const failing = isOwn ? undefined : failingAt(decision, threshold);
    if (last && failing === last.failing) return last.row;
    const decided = isOwn ? decision : decisionAt(decision, threshold, bundle);
    const [ruling, { from: _, ...before } = { from }] = [rulingOf(decided), rulings.at(-1)];
    if (!isDeepStrictEqual(before, ruling)) rulings.push({ from, ...ruling });
    last = { failing, row: rowOf(decided) };
    return last.row;
  });
  return { rows, rulings };
}

export function sweep(replay: Replay, decisions: readonly ReplayedDecision[]): Sweep {
  const { summary } = replay;
  const others = decisions.some(isJudged) ? THRESHOLDS : [];
  const thresholds = [...new Set([...others, summary.threshold])].sort((a, b) => a - b);
  const courses = decisions.map((decision) => courseOf(decision, thresholds, replay));
  const stops = thresholds.map((threshold, stop): Stop => {
    const { rates, controls, addedByJudge, tools, questions } = summary;
    if (threshold === summary.threshold) return { threshold, rates, controls, addedByJudge, tools, questions };
    const rows = courses.map((course) => course.rows[stop] as Counted);
    return { threshold, ...headlineOf(rows), questions: byQuestion(rows, plainRates) };
  });
  return { stops, ownStop: thresholds.indexOf(summary.threshold), rulings: courses.map(({ rulings }) => rulings) };
}
