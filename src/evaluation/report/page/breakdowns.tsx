import { useState } from "preact/hooks";
import { BUILT_IN } from "../../../gate/checks/built-in-questions.js";
import { counted } from "../../../text.js";
import { overall } from "../../replay/overall.js";
import { type CheckFigures, KINDS, type Kind, type Rates } from "../../replay/result.js";
import { checkOf } from "../../replay/rows.js";
import { useReport } from "./context.js";
import { type RatesRow, RatesTable } from "./rates-table.js";
import { KIND_NAMES, SOURCE_NAMES } from "./words.js";

const SHOWN_AT_FIRST = 8;

function Breakdown({
  title,
  about,
  heading,
  rows,
}: {
  title: string;
  about?: string;
  heading: string;
  rows: RatesRow[];
}) {
  const [isWhole, setIsWhole] = useState(false);
  if (rows.length === 0) return null;
  return (
    <section>
      <h2>{title}</h2>
      {about && <p>{about}</p>}
      <RatesTable heading={heading} rows={isWhole ? rows : rows.slice(0, SHOWN_AT_FIRST)} />
      {rows.length > SHOWN_AT_FIRST && (
        <button type="button" class="more" onClick={() => setIsWhole(!isWhole)}>
          {isWhole ? `Show the first ${SHOWN_AT_FIRST}` : `${SHOWN_AT_FIRST} of ${rows.length} shown: show all`}
        </button>
      )}
    </section>
  );
}

export function Breakdowns() {
  const { figures, summary, policy, rows } = useReport();
  const ifChecked = (kind: Kind, rates: Rates): Rates | string =>
    rows.some((row) => row.kind === kind && row.isChecked)
      ? rates
      : `${counted(overall(rates).total, "call")}, not checked.`;
  const declared = policy?.clauses.flatMap(({ checks }) => checks) ?? [];
  const checkRow = ({ tool, source, id, rates }: CheckFigures): RatesRow => {
    const isSame = (check: (typeof declared)[number]): boolean =>
      check.id === id && check.tool === tool && source === (check.kind === "violation" ? "code" : "judge");
    const text = (declared.find(isSame) ?? BUILT_IN.find((question) => question.id === id))?.text;
    const about = [tool, text && id, source !== "judge" && SOURCE_NAMES[source]].filter(Boolean).join(" · ");
    return { name: text ?? <code>{id}</code>, about, rates, filters: { tool, check: checkOf({ source, id }) } };
  };
  const busiestFirst = (checks: CheckFigures[]): RatesRow[] =>
    checks.toSorted((a, b) => overall(b.rates).flagged - overall(a.rates).flagged).map(checkRow);
  const otherKinds = KINDS.filter((kind) => kind !== "writes" && overall(figures.rates[kind]).total > 0);
  return (
    <>
      <Breakdown
        title="By tool"
        heading="Tool"
        rows={figures.tools.map(({ tool, kind, rates }) => ({
          name: <code>{tool}</code>,
          rates: ifChecked(kind, rates),
          filters: { tool },
        }))}
      />
      <Breakdown
        title="By kind of violation"
        about="What was found without a model, among the calls to that tool. One call can break several checks."
        heading="Violation"
        rows={busiestFirst(summary.violations)}
      />
      <Breakdown
        title="By question"
        about="How often the judge's answer flagged a call, among those that it was asked about. Ranges are given at the replay's own threshold."
        heading="Question"
        rows={busiestFirst(figures.questions)}
      />
      <Breakdown
        title="Hand-offs and replies"
        about="Only a judge checks these, and hand-offs only against a bundle's checklist. The threshold does not move them."
        heading="Kind"
        rows={otherKinds.map((kind) => ({
          name: KIND_NAMES[kind],
          rates: ifChecked(kind, figures.rates[kind]),
          filters: { kind },
        }))}
      />
    </>
  );
}
