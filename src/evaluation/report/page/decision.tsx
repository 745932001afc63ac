import { useEffect, useRef } from "preact/hooks";
import { feedbackFor } from "../../../gate/feedback.js";
import type { CallVerdict, Finding, QuestionResult } from "../../../gate/verdict.js";
import { percent } from "../../figures.js";
import { checkOf } from "../../replay/rows.js";
import { type Detail, type PackedEpisode, type Row, rulingAt } from "../data.js";
import { type Report, useLoaded, useReport } from "./context.js";
import { Conversation } from "./conversation.js";
import { hrefOf } from "./route.js";
import { loadEpisode } from "./store.js";
import { idOfCheck, LABEL_NAMES, OUTCOME_NAMES, SOURCE_NAMES } from "./words.js";

function verdictAt({ rows, stop }: Report, { number, verdict }: Detail): CallVerdict {
  const { outcome, checks, failed } = rulingAt(rows[number - 1] as Row, stop);
  return {
    ...verdict,
    outcome,
    findings: verdict.findings.filter((finding) => checks.includes(checkOf(finding))),
    questions: verdict.questions.map((question) => ({ ...question, failed: failed.includes(question.id) })),
  };
}

/** Feedback is about the whole proposal, so a sibling call's findings are part of it. */
function feedbackAt(report: Report, row: Row, { details }: PackedEpisode, recorded: string): string {
  if (report.stop === report.ownStop) return recorded;
  const siblings = details.filter(({ number }) => {
    const { message, isChecked } = report.rows[number - 1] as Row;
    return isChecked && message === row.message;
  });
  return feedbackFor(siblings.map((sibling) => verdictAt(report, sibling)));
}

export function Badges({ row }: { row: Row }) {
  const { outcome } = rulingAt(row, useReport().stop);
  return (
    <span class="badges">
      {row.label !== "unlabelled" && <span class="badge">{LABEL_NAMES[row.label]}</span>}
      {row.isChecked ? (
        <span class={`badge ${outcome}`}>{OUTCOME_NAMES[outcome]}</span>
      ) : (
        <span class="badge">Not checked</span>
      )}
    </span>
  );
}

function FindingItem({ finding: { source, id, text, probability, policyLines } }: { finding: Finding }) {
  const { linkTo } = useReport();
  return (
    <li>
      <p>{text}</p>
      <small>
        {SOURCE_NAMES[source]} · {id}
        {probability !== undefined && ` · probability of yes ${percent(probability, 1)}`}
      </small>
      {policyLines.map(({ line, text }) => (
        <p key={line} class="cited">
          <a href={linkTo({ line: String(line) })}>Policy line {line}</a> {text && <mark>{text}</mark>}
        </p>
      ))}
    </li>
  );
}

function Answers({ questions }: { questions: QuestionResult[] }) {
  return (
    <table class="answers">
      <thead>
        <tr>
          <th scope="col">Question</th>
          <th scope="col">Bad answer</th>
          <th scope="col">Probability of yes</th>
        </tr>
      </thead>
      <tbody>
        {questions.map(({ id, text, badIf, probability, failed }) => (
          <tr key={id} class={failed ? "failed" : undefined}>
            <td>{text}</td>
            <td>{badIf}</td>
            <td>
              {percent(probability, 1)} {failed && <b>fails</b>}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Grounds({ row, episode }: { row: Row; episode: PackedEpisode }) {
  const report = useReport();
  const detail = episode.details.find(({ number }) => number === row.number) as Detail;
  const { findings, facts, questions } = verdictAt(report, detail);
  const feedback = feedbackAt(report, row, episode, detail.feedback);
  const second = row.second?.map(idOfCheck).join(", ");
  return (
    <>
      {row.second && (
        <p class="notice">As replayed, the second gate {second ? `flags this, for ${second}` : "passes this"}.</p>
      )}
      <pre class="proposed">{detail.arguments ?? row.preview}</pre>
      <h3>Findings</h3>
      {findings.length === 0 && (
        <p class="muted">
          {row.isChecked
            ? "The gate found nothing against this."
            : "Checking a hand-off takes a judge that answers, and a bundle with a checklist."}
        </p>
      )}
      <ul class="findings">
        {findings.map((finding, index) => (
          <FindingItem key={index} finding={finding} />
        ))}
      </ul>
      {facts.length > 0 && <h3>Facts that code computed</h3>}
      <ul class="facts">
        {facts.map((fact, index) => (
          <li key={index}>{fact}</li>
        ))}
      </ul>
      {questions.length > 0 && <h3>The judge's answers</h3>}
      {questions.length > 0 && <Answers questions={questions} />}
      <h3>Conversation</h3>
      <Conversation row={row} turns={episode.turns} />
      {feedback && <h3>What the gate tells the agent</h3>}
      {feedback && <pre class="feedback">{feedback}</pre>}
    </>
  );
}

export function Decision({ row }: { row: Row }) {
  const { route, linkTo } = useReport();
  const episode = useLoaded(row.episode, loadEpisode);
  const article = useRef<HTMLElement>(null);
  // One that opens unasked, as the first of the list, must not take the focus from a filter.
  useEffect(() => {
    if (!route.decision) return;
    article.current?.focus({ preventScroll: true });
    article.current?.firstElementChild?.scrollIntoView({ block: "nearest" });
  }, [route.decision]);
  const backToList = ({ key }: KeyboardEvent): void => {
    if (key === "Escape") document.querySelector<HTMLElement>(".list [aria-current=true]")?.focus();
  };
  return (
    <article
      class="decision"
      onKeyDown={backToList}
      ref={article}
      tabIndex={-1}
      aria-busy={!episode}
      aria-label={`Decision ${row.number}`}
    >
      <div class="head">
        <a class="back" href={hrefOf({ ...route, view: "decisions", decision: "" })}>
          ← All decisions
        </a>
        <h2 class="title">
          <code>{row.tool ?? "A reply"}</code> <Badges row={row} />
        </h2>
        <small>
          <a href={linkTo({ decision: String(row.number) })}>No. {row.number}</a> · task {row.task} · {row.place}
        </small>
      </div>
      {episode && <Grounds row={row} episode={episode} />}
    </article>
  );
}
