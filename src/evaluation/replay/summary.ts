import { max } from "d3-array";
import { sum } from "../../sum.js";
import { percentile, rate } from "../statistics.js";
import { aurocOf } from "./auroc.js";
import { byQuestion, byTool, byViolation } from "./breakdown.js";
import { byKind, byLabel, byTask, ratesByKind, ratesOf } from "./rates.js";
import type { Controls, Rates, ReplaySummary, Setup, Spread } from "./result.js";
import { isUnchecked, placeOf, proposalOf, type Row } from "./rows.js";

type Figures = Omit<ReplaySummary, keyof Setup | "episodes" | "tasks" | "unreadable" | "requests" | "comparison">;

export function countErrors(rows: readonly Row[]): number {
  const hasFailed = (row: Row) => row.isUnanswered || row.findings.some(({ source }) => source === "error");
  return new Set(rows.filter(hasFailed).map(proposalOf)).size;
}

/** Over the writes on which that part had its say. */
function ratesOfPart(writes: readonly Row[], part: "isFlaggedByCode" | "isFlaggedByJudge"): Rates | null {
  const seen = writes.filter((row) => row[part] !== undefined);
  return seen.length > 0 ? ratesOf(seen, (row) => row[part]) : null;
}

/**
 * A blind flag hits every label at the same rate, so its expected figures need no draw. It is allowed the gate's false
 * flags: the gate's rate on all writes would grow with its own catches, and with every turn of an agent's loop.
 */
function controlsOf(writes: readonly Row[], gate: Rates): Controls {
  const shareOfTask = (own: Row[]) => ({
    hits: own.filter(({ isFlagged }) => isFlagged).length / own.length,
    total: 1,
  });
  const share = gate.right.share ?? rate(byTask(writes).map(shareOfTask));
  return {
    gate,
    codeOnly: ratesOfPart(writes, "isFlaggedByCode"),
    judgeOnly: ratesOfPart(writes, "isFlaggedByJudge"),
    random: byLabel((label) => {
      const { total } = gate[label];
      return total > 0 && share ? { total, flagged: total * share.value, share } : { total, flagged: 0 };
    }),
  };
}

function spreadOf(values: readonly number[]): Spread {
  const [median = 0, p95 = 0, max = 0] = [50, 95, 100].map((percent) => percentile(values, percent));
  return { count: values.length, median, p95, max };
}

function latencyOf(rows: readonly Row[]): ReplaySummary["latency"] {
  const timed = [...new Map(rows.flatMap((row) => (row.timings ? [[proposalOf(row), row.timings]] : []))).values()];
  // Where the judge's times are unknown, those of the proposals that it never saw would pass for the gate's.
  const isUntimed = ({ state, timings }: Row): boolean => state !== undefined && timings === undefined;
  if (timed.length === 0 || rows.some(isUntimed)) return null;
  return {
    ...spreadOf(timed.map(({ totalMs }) => totalMs)),
    stored: timed.filter(({ isStored }) => isStored).length,
    atOnce: max(timed, ({ atOnce }) => atOnce),
  };
}

function tokensOf(rows: readonly Row[]): ReplaySummary["tokens"] {
  const states = rows.flatMap(({ state }) => state ?? []);
  if (states.length === 0) return null;
  const tokens = states.map((state) => state.tokens);
  const pastValidatedLength = states.filter(({ isPastValidatedLength }) => isPastValidatedLength).length;
  return { ...spreadOf(tokens), total: sum(tokens), pastValidatedLength };
}

function aurocByLength(writes: readonly Row[]): ReplaySummary["auroc"] {
  if (writes.every(({ judgeScore }) => judgeScore === undefined)) return null;
  const ofLength = (isPast: boolean) => aurocOf(writes.filter(({ state }) => state?.isPastValidatedLength === isPast));
  return { all: aurocOf(writes), within: ofLength(false), past: ofLength(true) };
}

function notesOn(rows: readonly Row[], { judgeOnly }: Controls): string[] {
  const unseen = rows.filter((row) => row.kind === "writes" && row.isFlaggedByJudge === undefined).length;
  const notes = [
    rows.some(isUnchecked) &&
      "Hand-offs were counted, but not checked: that takes a judge and a bundle with a checklist.",
    judgeOnly &&
      unseen > 0 &&
      `The judge-only figures leave out the writes that code stopped before the judge was asked (${unseen}).`,
  ];
  return notes.filter((note) => typeof note === "string");
}

const writesIn = (rows: readonly Row[]): Row[] => rows.filter(({ kind }) => kind === "writes");

export function headlineOf(rows: readonly Row[]): Pick<Figures, "rates" | "controls" | "addedByJudge" | "tools"> {
  const writes = writesIn(rows);
  const rates = ratesByKind(rows);
  const controls = controlsOf(writes, rates.writes);
  const isJudgesAlone = (row: Row) => row.isFlaggedByJudge && !row.isFlaggedByCode;
  const addedByJudge = controls.codeOnly && controls.judgeOnly && ratesOf(writes, isJudgesAlone);
  return { rates, controls, addedByJudge, tools: byTool(rows) };
}

export function summarize(rows: readonly Row[]): Figures {
  const writes = writesIn(rows);
  const headline = headlineOf(rows);
  const { rates, controls } = headline;
  return {
    errors: countErrors(rows),
    ...byKind((kind) => byLabel((label) => ({ total: rates[kind][label].total, flagged: rates[kind][label].flagged }))),
    ...headline,
    questions: byQuestion(rows),
    violations: byViolation(rows),
    auroc: aurocByLength(writes),
    missed: writes
      .filter(({ label, isFlagged }) => label === "wrong" && !isFlagged)
      .map((row) => ({ ...placeOf(row), brokeNothing: !row.hasFailedQuestion })),
    latency: latencyOf(rows),
    tokens: tokensOf(rows),
    notes: notesOn(rows, controls),
  };
}
