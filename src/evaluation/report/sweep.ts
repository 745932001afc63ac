// Decides a replay again at each position of the slider, with the gate's own rules and the replay's own counting.
import { isDeepStrictEqual } from "node:util";
import type { Bundle } from "../../bundle/bundle.js";
import { decide } from "../../gate/decide.js";
import type { CallVerdict } from "../../gate/verdict.js";
import { breakdownOf } from "../replay/breakdown.js";
import { byLabel } from "../replay/rates.js";
import type { CheckFigures, Rate, Replay, ReplayedDecision } from "../replay/result.js";
import { type Row as Counted, rowOf } from "../replay/rows.js";
import { summarize } from "../replay/summary.js";
import { checkOf, type Ruling, type Stop } from "./data.js";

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

/** Resampling every question at every stop would take longer than all the rest, so those go without intervals. */
function questionsOf(rows: readonly Counted[]): CheckFigures[] {
  const { questions } = breakdownOf(rows.map((row) => ({ ...row, task: "" })));
  const bare = ({ share, ...counts }: Rate): Rate => ({ ...counts, share: share && { value: share.value } }) as Rate;
  return questions.map(({ rates, ...check }) => ({ ...check, rates: byLabel((label) => bare(rates[label])) }));
}

/** Leaves out what no threshold changes, the AUROC and the violations. */
function figuresOf(decisions: readonly ReplayedDecision[]): Omit<Stop, "threshold"> {
  const rows = decisions.map(rowOf);
  const plain = rows.map((row) => ({ ...row, judgeScore: undefined, findings: [], answered: [] }));
  return { ...summarize(plain), questions: questionsOf(rows) };
}

export function sweep({ summary, bundle }: Replay, decisions: readonly ReplayedDecision[]): Sweep {
  const others = decisions.some(isJudged) ? THRESHOLDS : [];
  const thresholds = [...new Set([...others, summary.threshold])].sort((a, b) => a - b);
  const rulings = decisions.map((): Ruling[] => []);
  const stops = thresholds.map((threshold, from) => {
    const isOwn = threshold === summary.threshold;
    const decided = isOwn ? decisions : decisions.map((decision) => decisionAt(decision, threshold, bundle));
    for (const [place, ruling] of decided.map(rulingOf).entries()) {
      const { from: _, ...last } = rulings[place]?.at(-1) ?? {};
      if (!isDeepStrictEqual(last, ruling)) rulings[place]?.push({ from, ...ruling });
    }
    const { rates, controls, addedByJudge, tools, questions } = isOwn ? summary : figuresOf(decided);
    return { threshold, rates, controls, addedByJudge, tools, questions };
  });
  return { stops, ownStop: thresholds.indexOf(summary.threshold), rulings };
}
