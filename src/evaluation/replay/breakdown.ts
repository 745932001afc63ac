// The figures of each tool, question and kind of violation.

import { flatGroup } from "d3-array";
import { ratesOf } from "./rates.js";
import type { CheckFigures, Kind, ReplaySummary } from "./result.js";
import type { Row } from "./rows.js";
import { checkOf } from "./rows.js";

/** They only decide whether the checklist applies, and flag nothing themselves. */
const BEFORE_THE_STEPS = ["gives_up", "resolved"];

const byText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

type Check = Row["findings"][number];

const flaggedBy =
  (check: Check) =>
  ({ findings }: Row): boolean =>
    findings.some(({ source, id }) => source === check.source && id === check.id);

function questionsOf(rows: readonly Row[], ratesBy: typeof ratesOf<Row>, tool?: string): CheckFigures[] {
  const ids = new Set<string>();
  for (const { answered } of rows) for (const id of answered) ids.add(id);
  return [...ids]
    .filter((id) => tool !== undefined || !BEFORE_THE_STEPS.includes(id))
    .map((id) => {
      const check = { source: "judge", id } as const;
      const asked = rows.filter(({ answered }) => answered.includes(id));
      return { tool, ...check, rates: ratesBy(asked, flaggedBy(check)) };
    });
}

function violationsOf(rows: readonly Row[], tool: string): CheckFigures[] {
  const found = rows.flatMap(({ findings }) => findings.filter(({ source }) => source !== "judge"));
  return [...new Map(found.map((check) => [checkOf(check), check]))]
    .sort(([a], [b]) => byText(a, b))
    .map(([, check]) => ({ tool, ...check, rates: ratesOf(rows, flaggedBy(check)) }));
}

const toolsOf = (rows: readonly Row[]): [Kind, string, Row[]][] =>
  flatGroup(
    rows.filter(({ tool }) => tool !== undefined),
    ({ kind }) => kind,
    ({ tool }) => tool as string,
  ).sort(([kindA, a], [kindB, b]) => byText(kindB, kindA) || byText(a, b));
const writeToolsOf = (rows: readonly Row[]): [Kind, string, Row[]][] =>
  toolsOf(rows.filter(({ kind }) => kind === "writes"));

export const byTool = (rows: readonly Row[]): ReplaySummary["tools"] =>
  toolsOf(rows).map(([kind, tool, own]) => ({ tool, kind, rates: ratesOf(own, ({ isFlagged }) => isFlagged) }));

export function byQuestion(rows: readonly Row[], ratesBy = ratesOf<Row>): CheckFigures[] {
  const handoffs = rows.filter(({ kind }) => kind === "handoffs" || kind === "giveUps");
  return [
    ...writeToolsOf(rows).flatMap(([, tool, own]) => questionsOf(own, ratesBy, tool)),
    ...questionsOf(handoffs, ratesBy),
  ];
}

export const byViolation = (rows: readonly Row[]): CheckFigures[] =>
  writeToolsOf(rows).flatMap(([, tool, own]) => violationsOf(own, tool));
