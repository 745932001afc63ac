import { counted } from "../../../text.js";
import { percent, rangeOf } from "../../figures.js";
import { overall } from "../../replay/overall.js";
import type { Label, Rate, Rates } from "../../replay/result.js";
import { useReport } from "./context.js";
import { Bar, labelsIn } from "./rates-table.js";
import { certainty, number, outOf } from "./words.js";

const CARDS: Record<Label, [title: string, meaning: string]> = {
  wrong: ["Wrong writes caught", "Mistakes that the gate sends back. Higher is better."],
  right: ["Right writes flagged", "Good work that the gate holds up. Lower is better."],
  rejected: ["Rejected calls pre-empted", "Calls that the tool itself would have refused."],
  unlabelled: ["Unlabelled writes flagged", "No label says whether these were right."],
};

function sentenceOf(rates: Rates): string {
  const parts = [
    rates.wrong.total > 0 && `catches ${outOf(rates.wrong)} wrong writes`,
    rates.right.total > 0 && `flags ${outOf(rates.right)} right ${rates.wrong.total > 0 ? "ones" : "writes"}`,
  ].filter(Boolean);
  if (parts.length > 0) return `The gate ${parts.join(", and ")}`;
  return overall(rates).total > 0 ? `The gate flags ${outOf(overall(rates))} writes` : "These episodes have no writes";
}

function Card({ label, rate }: { label: Label; rate: Rate }) {
  const [title, meaning] = CARDS[label];
  return (
    <a class={`card ${label}`} href={useReport().linkTo({ view: "decisions", kind: "writes", label })}>
      <h2>{title}</h2>
      <p class="figures">
        <b>{percent(rate.share?.value ?? 0)}</b> <span>{outOf(rate)}</span>
      </p>
      <Bar rate={rate} label={label} />
      <p>Likely range: {rate.share && rangeOf(rate.share)}</p>
      <small>{meaning}</small>
    </a>
  );
}

export function Headline() {
  const { summary, judge, figures, stop, ownStop } = useReport();
  const { writes } = figures.rates;
  const warnings = [
    stop !== ownStop &&
      `These figures are for a judge that must be ${certainty(figures.threshold)} sure. The replay ran at ${certainty(summary.threshold)}.`,
    !figures.controls.codeOnly &&
      overall(writes).total > 0 &&
      "This replay ran as an experiment, without the code checks.",
    summary.errors > 0 &&
      `The gate could not check ${counted(summary.errors, "proposal")}. Such a write counts as flagged, and a hand-off as passed.`,
    summary.unreadable > 0 && `The figures leave out ${counted(summary.unreadable, "record")} that could not be read.`,
  ];
  return (
    <section class="headline">
      <h1>{sentenceOf(writes)}</h1>
      <p class="lead">
        The gate was run over {counted(summary.episodes, "recorded episode")} of {counted(summary.tasks, "task")}, with{" "}
        {number(overall(writes).total)} writes: the actions by which an agent changes something. A flagged write is sent
        back to the agent, with the reason, before it runs.
      </p>
      <div class="cards">
        {labelsIn(writes).map((label) => (
          <Card key={label} label={label} rate={writes[label]} />
        ))}
      </div>
      <div class={judge.isKev ? "notice" : "notice warning"} id="standing">
        <p>{judge.statement}</p>
        {warnings.map((warning, index) => warning && <p key={index}>{warning}</p>)}
      </div>
    </section>
  );
}
