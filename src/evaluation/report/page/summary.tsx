import { counted } from "../../../text.js";
import { withInterval } from "../../figures.js";
import { overall } from "../../replay/overall.js";
import type { Auroc } from "../../replay/result.js";
import { Breakdowns } from "./breakdowns.js";
import { Comparison } from "./comparison.js";
import { useReport } from "./context.js";
import { Controls, TradeOff } from "./controls.js";
import { Headline } from "./headline.js";
import { number } from "./words.js";

function Limits() {
  const { figures, summary, linkTo } = useReport();
  const { wrong, right } = figures.rates.writes;
  const missed = wrong.total - wrong.flagged;
  return (
    <section id="limits">
      <h2>What these figures can and cannot show</h2>
      <ul>
        {wrong.total + right.total > 0 ? (
          <li>
            <b>Right and wrong come from the episodes' labels.</b> A benchmark's labels say how the task turned out, not
            whether the policy was kept: a wrong write may break no rule, and a right one may skip a required step.{" "}
            {missed > 0 && (
              <a href={linkTo({ view: "decisions", kind: "writes", label: "wrong", outcome: "pass" })}>
                Read the {counted(missed, "wrong write")} that passed.
              </a>
            )}
          </li>
        ) : (
          <li>
            <b>No write is labelled right or wrong.</b> The figures show how often the gate would step in, not whether
            it should. <a href={linkTo({ view: "decisions", outcome: "held" })}>Read the flagged decisions</a> to tell.
          </li>
        )}
        <li>
          <b>A catch is not yet a fix.</b> The episodes are recorded, so they cannot show what the agent would do next.
        </li>
        <li>
          <b>A range is a 95% interval</b> for other tasks like these, and is the thin line on each bar. It resamples
          whole tasks, so few tasks make it wide. It does not allow for a bundle that was tuned on these episodes.
        </li>
        {summary.notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </section>
  );
}

function areaOf({ area, right, wrong }: Auroc): string | undefined {
  return (
    area && `${withInterval(area, (value) => value.toFixed(2))}, on ${number(wrong)} wrong and ${number(right)} right`
  );
}

function Particulars() {
  const { bundle, judge, auroc, latency, tokens } = useReport().summary;
  const isSplit = auroc && auroc.past.right + auroc.past.wrong > 0;
  const validated = `${number(judge?.validatedContext ?? 0)} tokens`;
  const entries = {
    Bundle: bundle ? `${bundle.name}, SHA-256 ${bundle.sha256}` : "None: only the checks that need no policy",
    Judge: judge?.model ?? "None",
    "How well the judge ranks (AUROC: 0.5 is chance, 1 is perfect)": auroc && areaOf(auroc.all),
    [`AUROC within the validated ${validated}`]: isSplit && areaOf(auroc.within),
    [`AUROC past ${validated}`]: isSplit && areaOf(auroc.past),
    "Time for a check": latency && `median ${number(latency.median)} ms, 95th percentile ${number(latency.p95)} ms`,
    "Tokens that the judge read": tokens && `median ${number(tokens.median, 0)}, most ${number(tokens.max)}`,
  };
  return (
    <section>
      <h2>About this replay</h2>
      <dl>
        {Object.entries(entries).map(
          ([term, value]) =>
            value && (
              <div key={term}>
                <dt>{term}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
    </section>
  );
}

export function Summary() {
  const hasWrites = overall(useReport().figures.rates.writes).total > 0;
  return (
    <>
      <Headline />
      {hasWrites && <Controls />}
      <TradeOff />
      <Comparison />
      <Limits />
      <Breakdowns />
      <Particulars />
    </>
  );
}
