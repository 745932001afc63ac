import { useEffect, useMemo, useState } from "preact/hooks";
import { counted } from "../../../text.js";
import { checkOf } from "../../replay/rows.js";
import { type PolicyView, rulingAt } from "../data.js";
import { useReport } from "./context.js";
import { number } from "./words.js";

type Clause = PolicyView["clauses"][number];

const KIND_NAMES = { violation: "Code", question: "Judge", step: "Hand-off" };
const MOST_UNFOLDED = 5;
const HEADING = /^#{1,6}\s+/;

function Check({ check: { kind, tool, id, text, badIf } }: { check: Clause["checks"][number] }) {
  const { rows, stop, summary, figures, linkTo } = useReport();
  const check = checkOf({ source: kind === "violation" ? "code" : "judge", id });
  const flags = useMemo(
    () => rows.filter((row) => (!tool || row.tool === tool) && rulingAt(row, stop).checks.includes(check)).length,
    [stop, tool, check],
  );
  const didRun = kind === "violation" ? figures.controls.codeOnly : summary.judge;
  const about = [tool, id, badIf && `fails on “${badIf}”`, didRun && flags === 0 && "flagged nothing"];
  return (
    <li>
      <span class={`badge ${kind}`}>{KIND_NAMES[kind]}</span>
      <div>
        {text}
        <small>
          {about.filter(Boolean).join(" · ")}
          {flags > 0 && (
            <>
              {" "}
              · <a href={linkTo({ view: "decisions", tool, check })}>flagged {number(flags)}</a>
            </>
          )}
        </small>
      </div>
    </li>
  );
}

function ClauseRow({ clause: { line, text, status, checks } }: { clause: Clause }) {
  const { route, policy } = useReport();
  const [isWhole, setIsWhole] = useState(false);
  const isLinked = route.line === String(line);
  const isFolded = !isWhole && checks.length > MOST_UNFOLDED;
  const wording = text?.trim().replace(HEADING, "");
  return (
    <li id={`line-${line}`} class={`clause ${status}`} aria-current={isLinked}>
      <span class="line">{line}</span>
      <p class={HEADING.test(text ?? "") ? "heading" : undefined}>
        {isLinked ? <mark>{wording ?? `Line ${line}`}</mark> : (wording ?? `Line ${line}`)}
      </p>
      <ul class={isFolded ? "folded" : undefined}>
        {status === "unenforced" && (
          <li>
            <span class="badge error">{policy?.undeclared.length ? "No declared check" : "Not enforced"}</span>
          </li>
        )}
        {checks.map((check, index) => (
          <Check key={index} check={check} />
        ))}
        {checks.length > MOST_UNFOLDED && (
          <li class="more">
            <button type="button" onClick={() => setIsWhole(!isWhole)}>
              {isWhole ? "Show fewer" : `Show all ${checks.length} checks`}
            </button>
          </li>
        )}
      </ul>
    </li>
  );
}

function Clauses({ policy: { clauses, rules, undeclared, untested, dropped } }: { policy: PolicyView }) {
  const { route, summary } = useReport();
  const [onlyGaps, setOnlyGaps] = useState(false);
  useEffect(() => document.getElementById(`line-${route.line}`)?.scrollIntoView({ block: "center" }), [route.line]);
  const withStatus = (wanted: Clause["status"]): Clause[] => clauses.filter(({ status }) => status === wanted);
  const [enforced, gaps] = [withStatus("enforced"), withStatus("unenforced")];
  const hasText = clauses.some(({ text }) => text !== undefined);
  const warnings = [
    !hasText && "The replay was not given the policy's text (--policy), so the lines without a check cannot be shown.",
    !summary.judge && "This replay had no judge, so none of the questions below was asked.",
    dropped.length > 0 &&
      `The calibration for this judge switches off ${dropped.join(", ")}, so those checks enforce nothing here.`,
    undeclared.length > 0 &&
      `The code of ${undeclared.join(", ")} does not declare what it checks. It may enforce lines that show no check here.`,
    untested.length > 0 &&
      `No recorded call had tested the checks of ${untested.join(", ")} when the bundle was compiled.`,
  ].filter(Boolean);
  return (
    <>
      <section class="headline">
        <h1>
          The gate checks {undeclared.length > 0 && "at least "}
          {number(enforced.length)} {hasText && `of ${number(enforced.length + gaps.length)} `}lines of the policy
        </h1>
        <p class="lead">
          Beside each line are the checks that cite it. <b>Code</b> computes from the records, and the <b>judge</b>{" "}
          answers a question about the conversation. A check may cover only part of its line, so read the two together.
          Headings, and lines that the bundle marks as stating no rule, are not counted.
        </p>
        {warnings.length > 0 && (
          <div class="notice warning">
            {warnings.map((warning, index) => (
              <p key={index}>{warning}</p>
            ))}
          </div>
        )}
      </section>
      <section>
        {gaps.length > 0 && (
          <label class="toggle">
            <input type="checkbox" checked={onlyGaps} onChange={() => setOnlyGaps(!onlyGaps)} /> Show only the{" "}
            {counted(gaps.length, "line")} with no check
          </label>
        )}
        <ol class="clauses">
          {(onlyGaps ? gaps : clauses.filter(({ text, checks }) => text !== "" || checks.length > 0)).map((clause) => (
            <ClauseRow key={clause.line} clause={clause} />
          ))}
        </ol>
      </section>
      <section>
        <h2>How the checks combine</h2>
        <p>
          Any violation that code finds flags a call. So does a false rule, in which a name stands for “that question
          did not fail”.
        </p>
        <dl>
          {[...rules, { tool: "The bundle's SHA-256", rule: summary.bundle?.sha256 }].map(({ tool, rule }) => (
            <div key={tool}>
              <dt>{tool}</dt>
              <dd>
                <code>{rule}</code>
              </dd>
            </div>
          ))}
        </dl>
      </section>
    </>
  );
}

export function Policy() {
  const { policy } = useReport();
  if (policy) return <Clauses policy={policy} />;
  return (
    <section class="headline">
      <h1>This replay had no bundle</h1>
      <p class="lead">Only the checks that need no policy applied, so there are no clauses to show.</p>
    </section>
  );
}
