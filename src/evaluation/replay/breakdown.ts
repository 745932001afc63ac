// The figures of each tool, question and kind of violation.
import { flatGroup } from "d3-array";
import { ratesOf } from "./rates.js";
import type { CheckFigures, ReplaySummary } from "./result.js";
import type { Row } from "./rows.js";

/** They only decide whether the checklist applies, and flag nothing themselves. */
const BEFORE_THE_STEPS = ["gives_up", "resolved"];

const byText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

function figuresOf(rows: readonly Row[], tool: string | undefined, check: Row["findings"][number]): CheckFigures {
  const isFlagged = ({ findings }: Row): boolean =>
    findings.some(({ source, id }) => source === check.source && id === check.id);
  return { tool, ...check, rates: ratesOf(rows, isFlagged) };
}

function questionsOf(rows: readonly Row[], tool?: string): CheckFigures[] {
  const ids = [...new Set(rows.flatMap(({ answered }) => answered))];
  return ids
    .filter((id) => tool !== undefined || !BEFORE_THE_STEPS.includes(id))
    .map((id) =>
      figuresOf(
        rows.filter(({ answered }) => answered.includes(id)),
        tool,
        { source: "judge", id },
      ),
    );
}

function violationsOf(rows: readonly Row[], tool: string): CheckFigures[] {
  const found = rows.flatMap(({ findings }) => findings.filter(({ source }) => source !== "judge"));
  return [...new Map(found.map((check) => [`${check.source}:${check.id}`, check]))]
    .sort(([a], [b]) => byText(a, b))
    .map(([, check]) => figuresOf(rows, tool, check));
}

export function breakdownOf(rows: readonly Row[]): Pick<ReplaySummary, "tools" | "questions" | "violations"> {
  const calls = rows.filter(({ tool }) => tool !== undefined);
  const tools = flatGroup(
    calls,
    ({ kind }) => kind,
    ({ tool }) => tool as string,
  ).sort(([kindA, a], [kindB, b]) => byText(kindB, kindA) || byText(a, b));
  const writes = tools.filter(([kind]) => kind === "writes");
  const handoffs = rows.filter(({ kind }) => kind === "handoffs" || kind === "giveUps");
  return {
    tools: tools.map(([kind, tool, own]) => ({ tool, kind, rates: ratesOf(own, ({ isFlagged }) => isFlagged) })),
    questions: [...writes.flatMap(([, tool, own]) => questionsOf(own, tool)), ...questionsOf(handoffs)],
    violations: writes.flatMap(([, tool, own]) => violationsOf(own, tool)),
  };
}
