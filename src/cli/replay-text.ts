import { percent, withInterval } from "../evaluation/figures.js";
import type { LimitResult } from "../evaluation/replay/limits.js";
import { overall } from "../evaluation/replay/overall.js";
import type { Auroc, Comparison, DecisionPlace, Rates, ReplaySummary, Setup } from "../evaluation/replay/result.js";
import { counted, shorten, whole } from "../text.js";
import { countCell, lines, rateCell, ratesTable } from "./replay-cells.js";

const FIRST_FEW = 12;

/** The first few, and a line about the rest. */
function cut<T>(items: readonly T[], details: boolean | undefined): [shown: readonly T[], rest: string] {
  if (details || items.length <= FIRST_FEW) return [items, ""];
  return [items.slice(0, FIRST_FEW), `\n... and ${items.length - FIRST_FEW} more, which --details shows.`];
}

function describeSetup({ bundle, judge, threshold, isCalibrated }: Setup): string {
  const judging = judge ? `${judge.model}, ${isCalibrated ? "calibrated, " : ""}at threshold ${threshold}` : "none";
  return `Bundle: ${bundle ? `${bundle.name} (${bundle.sha256.slice(0, 8)})` : "none"}. Judge: ${judging}.`;
}

function describePlace({ place, message, index, tool = "a reply", label }: DecisionPlace): string {
  return `  ${place}${message === undefined ? "" : ` messages[${message}]`} ${shorten(tool, 60)} (${index ? `call ${index + 1}, ` : ""}${label})`;
}

function headline({ controls, rates, judge, questions, errors }: ReplaySummary): string {
  const handoffs = overall(rates.handoffs).total;
  const isChecked = questions.some(({ tool }) => tool === undefined);
  const writes = ratesTable(
    ["Writes"],
    [
      [["Whole gate"], controls.gate],
      [["Code only"], controls.codeOnly ?? "not run"],
      [["Judge only"], controls.judgeOnly ?? (judge ? "not asked" : "no judge")],
      [["Random flags"], controls.random],
    ],
    rateCell,
  );
  const chance = `Random flags fall as often as the gate's do on ${controls.gate.right.total > 0 ? "right writes" : "an average task's writes"}.`;
  const others: [string[], Rates][] = [
    [["Give-ups in words"], rates.giveUps],
    [["Turns ended early"], rates.turns],
  ];
  if (isChecked) others.unshift([["Hand-off calls"], rates.handoffs]);
  const present = others.filter(([, own]) => overall(own).total > 0);
  return [
    writes ? `${writes}\n${chance}` : "The episodes have no write.",
    errors > 0 &&
      `${counted(errors, "check")} FAILED. A write whose check failed is held, so it counts as flagged in every figure here.`,
    ratesTable(["Other"], present, rateCell),
    !isChecked && handoffs > 0 && `Hand-off calls: ${whole(handoffs)}, not checked.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function breakdown({ tools, questions, violations }: ReplaySummary, details: boolean | undefined): string[] {
  const cell = details ? rateCell : countCell;
  const checks = [...violations, ...questions].filter(({ rates }) => details || overall(rates).flagged > 0);
  const [reasons, moreReasons] = cut(
    checks.sort((a, b) => overall(b.rates).flagged - overall(a.rates).flagged),
    details,
  );
  const [busiest, moreTools] = cut(
    tools.filter(({ kind }) => kind === "writes").sort((a, b) => overall(b.rates).flagged - overall(a.rates).flagged),
    details,
  );
  return [
    ratesTable(
      ["Tool"],
      busiest.map(({ tool, rates }) => [[shorten(tool, 60)], rates]),
      cell,
    ) + moreTools,
    ratesTable(
      ["Why", "On"],
      reasons.map(({ source, id, tool, rates }) => [
        [`${source}: ${shorten(id, 60)}`, shorten(tool ?? "hand-offs", 60)],
        rates,
      ]),
      cell,
    ) + moreReasons,
  ];
}

function judgeLines({ addedByJudge: added, auroc, judge, tokens, requests }: ReplaySummary): string {
  const area = ({ area, right, wrong }: Auroc): string =>
    `${area ? withInterval(area, (value) => value.toFixed(2)) : "unknown"} on ${wrong} wrong and ${right} right`;
  const validated = judge?.validatedContext && whole(judge.validatedContext);
  return lines([
    added &&
      `Beyond what code flags, the judge flags ${added.wrong.flagged} wrong, ${added.right.flagged} right, ` +
        `${added.rejected.flagged} rejected and ${added.unlabelled.flagged} unlabelled writes.`,
    auroc?.all.area && `AUROC of the judge (0.5 is chance): ${area(auroc.all)} writes.`,
    auroc?.all.area && validated ? `  Up to the validated ${validated} tokens: ${area(auroc.within)}.` : "",
    auroc?.all.area && validated ? `  Past them: ${area(auroc.past)}.` : "",
    tokens && `Tokens in a state: median ${whole(tokens.median)}, p95 ${whole(tokens.p95)}, most ${whole(tokens.max)}.`,
    requests.asked + requests.stored > 0 &&
      `Requests: ${whole(requests.asked)} to the judge, and ${whole(requests.stored)} answered from the store.`,
  ]);
}

function latencyLine({ latency, tokens }: ReplaySummary): string {
  if (!latency)
    return tokens ? "Latency: unknown, since some checks were never timed with all their questions at once." : "";
  const { median, p95, stored, count, atOnce = 1 } = latency;
  const ms = (value: number): string => `${value < 10 ? value.toFixed(1) : whole(value)} ms`;
  const load = atOnce > 1 ? `, with up to ${atOnce} requests at once` : "";
  const earlier = stored > 0 ? ` ${whole(stored)} of ${whole(count)} are the stored times of earlier requests.` : "";
  return `Latency of a check: median ${ms(median)}, p95 ${ms(p95)}${load}.${earlier}`;
}

function missedLines({ missed, judge }: ReplaySummary, details: boolean | undefined): string {
  const silent = missed.filter(({ brokeNothing }) => brokeNothing).length;
  const how = judge ? `, of which ${silent} broke no code check and no question` : ": they broke no code check";
  return lines([
    missed.length > 0 && `${counted(missed.length, "wrong write")} passed${how}.`,
    ...(details ? missed.map(describePlace) : []),
  ]);
}

function comparisonText(comparison: Comparison, first: ReplaySummary, details: boolean | undefined): string {
  const { rates, total, agreed, change, differences, errors } = comparison;
  const [shown, rest] = cut(differences, details);
  const changes = Object.entries(change).flatMap(([label, each]) => (each ? `${label} ${withInterval(each)}` : []));
  return [
    lines([`Second gate. ${describeSetup(comparison)} Could not check: ${errors}.`]),
    ratesTable(
      ["Writes"],
      [
        [["First gate"], first.rates.writes],
        [["Second gate"], rates.writes],
      ],
      rateCell,
    ),
    lines([
      changes.length > 0 && `Second less first, in points: ${changes.join("; ")}.`,
      total > 0 && `They agree on ${whole(agreed)} of ${counted(total, "decision")} (${percent(agreed / total)}).`,
      ...shown.map((each) => {
        const side = each.first.length > 0 ? "first" : "second";
        return `${describePlace(each)}: only the ${side} flags it, for ${each[side].join(", ")}`;
      }),
    ]) + rest,
  ].join("\n");
}

function limitLine({ name, figure, limit, outcome, value = 0, needs }: LimitResult): string {
  const exact = (share: number): string => `${Number((100 * share).toFixed(3))}%`;
  const bound = `${figure} ${name.startsWith("min") ? "at least" : "at most"} ${exact(limit)}`;
  if (outcome === "unknown") return `Limit NOT EVALUATED: ${bound}. That needs ${needs}.`;
  return `Limit ${outcome === "met" ? "met" : "BROKEN"}: ${bound}. It is ${exact(value)}.`;
}

export function formatReplay(
  summary: ReplaySummary,
  limits: readonly LimitResult[],
  { details }: { details?: boolean },
): string {
  const { episodes, tasks, unreadable, errors, comparison } = summary;
  const [notes, moreNotes] = cut(summary.notes, details);
  return [
    lines([
      describeSetup(summary),
      `Episodes: ${episodes}, of ${counted(tasks, "task")}. Unreadable records: ${unreadable}. Could not check: ${errors}.`,
      "In brackets: 95% intervals, from resampling tasks.",
    ]),
    headline(summary),
    ...breakdown(summary, details),
    [missedLines(summary, details), judgeLines(summary), latencyLine(summary)].filter(Boolean).join("\n"),
    comparison && comparisonText(comparison, summary, details),
    lines(notes.map((note) => `Note: ${note}`)) + moreNotes,
    lines(limits.map(limitLine)),
  ]
    .filter(Boolean)
    .join("\n\n");
}
