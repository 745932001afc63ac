// Replays the corpus, and writes its figures into docs/accuracy.md: npx tsx scripts/accuracy.ts CORPUS [MODEL]

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { rateCell } from "../src/cli/replay-cells.js";
import { withInterval } from "../src/evaluation/figures.js";
import { type Auroc, type Rates, type ReplaySummary, readEpisodes, replay } from "../src/evaluation/index.js";
import { inRepository } from "./paths.js";

const [corpus, model] = process.argv.slice(2);
if (!corpus) throw new Error("usage: npx tsx scripts/accuracy.ts CORPUS [MODEL]");

/** BFCL lists only its writes, and each episode brings its own tools. */
async function readsIn(episodes: string[], writes: readonly string[]): Promise<string[]> {
  const names = new Set<string>();
  for await (const record of readEpisodes(episodes)) {
    for (const name of ("value" in record && record.value.tools?.keys()) || []) names.add(name);
  }
  return [...names].filter((name) => !writes.includes(name));
}

async function replayDomain(domain: string, folder: string): Promise<ReplaySummary> {
  const json = (name: string) => JSON.parse(readFileSync(join(folder, name), "utf8"));
  const { now, writeTools } = json("domain.json");
  const episodes = [join(folder, "episodes.jsonl.gz")];
  const checks =
    domain === "bfcl"
      ? { roles: { read: await readsIn(episodes, writeTools) } }
      : { bundle: inRepository(`bundles/${domain}`), policy: join(folder, "policy.md"), tools: json("tools.json") };
  const judge = model ? { model } : false;
  // A fixed day where the policy gives none, so that stored answers last.
  const { summary } = await replay({ episodes, ...checks, now: now ?? "2025-01-01", judge });
  console.error(`${domain}: ${summary.episodes} episodes, ${summary.unreadable} unreadable, ${summary.errors} errors`);
  return summary;
}

const row = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
const table = (headings: string[], rows: string[][]): string =>
  [row(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(row)].join("\n");
const area = (auroc: Auroc | undefined): string =>
  auroc?.area ? withInterval(auroc.area, (value) => value.toFixed(2)) : "-";

const rates: string[][] = [];
const areas: string[][] = [];
let judgeName: string | undefined;
for (const domain of ["airline", "retail", "telecom", "bfcl"]) {
  const { bundle, judge, controls, auroc, ...summary } = await replayDomain(domain, join(corpus, domain));
  const name = bundle ? domain : `${domain}, no bundle`;
  const { handoffs } = summary.rates;
  const rows: Record<string, Rates | null> = {
    "whole gate": judge ? controls.gate : null,
    "code only": controls.codeOnly,
    "judge only": controls.judgeOnly,
    "random, at the same false flags": controls.random,
    "hand-off check": summary.questions.some(({ tool }) => tool === undefined) ? handoffs : null,
  };
  for (const [checks, own] of Object.entries(rows)) {
    if (own) rates.push([name, checks, ...[own.wrong, own.right, own.rejected].map(rateCell)]);
  }
  areas.push([name, area(auroc?.all), area(auroc?.within), area(auroc?.past)]);
  judgeName = judge?.model;
}

const figures = [
  judgeName ? `The judge is ${judgeName}.` : "No judge ran, so there are no rows for the judge or the whole gate.",
  table(["Domain", "Checks", "Wrong, caught", "Right, flagged", "Rejected, pre-empted"], rates),
  ...(judgeName ? [table(["Domain", "AUROC", "Up to the validated length", "Past it"], areas)] : []),
].join("\n\n");
const page = inRepository("docs/accuracy.md");
const marked = /(?<=<!-- figures -->\n).*(?=<!-- end -->)/s;
writeFileSync(
  page,
  readFileSync(page, "utf8").replace(marked, () => `${figures}\n`),
);
console.log(figures);
