import { overall } from "./overall.js";
import type { ReplaySummary } from "./result.js";

type Share = { flagged: number; total: number };

/** What each limit bounds, and what it cannot be evaluated without. */
const LIMITS = {
  minCaught: ["wrong writes caught", "a write labelled wrong", ({ writes }) => writes.wrong],
  maxFalseFlags: ["right writes flagged", "a write labelled right", ({ writes }) => writes.right],
  minPreempted: ["rejected writes pre-empted", "a write that its tool rejected", ({ writes }) => writes.rejected],
  maxFlagged: ["writes flagged", "a write", ({ writes }) => overall(writes)],
  minAgreement: [
    "agreement",
    "a second gate, and a call to compare on",
    ({ comparison }) => ({ flagged: comparison?.agreed ?? 0, total: comparison?.total ?? 0 }),
  ],
} satisfies Record<string, [figure: string, needs: string, (summary: ReplaySummary) => Share]>;

/** Shares, from 0 to 1. */
export type Limits = Partial<Record<keyof typeof LIMITS, number>>;

export interface LimitResult {
  name: keyof Limits;
  figure: string;
  limit: number;
  outcome: "met" | "broken" | "unknown";
  value?: number;
  /** For an unknown outcome: what the episodes lack. */
  needs?: string;
}

const hasGaps = ({ unreadable, errors, comparison }: ReplaySummary): boolean =>
  unreadable + errors + (comparison?.errors ?? 0) > 0;

export function checkLimits(summary: ReplaySummary, limits: Limits): LimitResult[] {
  return (Object.keys(LIMITS) as (keyof Limits)[]).flatMap((name): LimitResult[] => {
    const limit = limits[name];
    if (limit === undefined) return [];
    const [figure, needs, shareOf] = LIMITS[name];
    const { flagged, total } = shareOf(summary);
    if (total === 0) return [{ name, figure, limit, outcome: "unknown", needs }];
    const value = flagged / total;
    const isMet = name.startsWith("min") ? value >= limit : value <= limit;
    // What was left out might have broken it, and a check that failed counts as a catch.
    if (isMet && hasGaps(summary))
      return [{ name, figure, limit, outcome: "unknown", value, needs: "every record read and every check made" }];
    return [{ name, figure, limit, outcome: isMet ? "met" : "broken", value }];
  });
}
