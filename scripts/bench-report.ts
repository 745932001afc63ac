// Times how long Chromium takes to open a report of 5,000 decisions, made by repeating some episodes.
// tsx scripts/bench-report.ts EPISODES BUNDLE [POLICY]

import { mkdtemp, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { median } from "d3-array";
import type { Page } from "playwright-core";
import { replay } from "../src/evaluation/replay/replay.js";
import type { Replay, ReplayedEpisode } from "../src/evaluation/replay/result.js";
import { rowOf } from "../src/evaluation/replay/rows.js";
import { summarize } from "../src/evaluation/replay/summary.js";
import { writeReport } from "../src/evaluation/report/report.js";
import { launchChromium } from "./chromium.js";
import { judge } from "./fixtures.js";

const DECISIONS = 5000;
const RUNS = 5;

/** Only writes, whose conversations and answers weigh most. Each round's tasks count as new ones. */
function repeated({ summary, bundle, episodes }: Replay): Replay {
  const copies: ReplayedEpisode[] = [];
  if (summary.tools.every(({ kind }) => kind !== "writes")) throw new Error("these episodes have no writes");
  for (let [left, round] = [DECISIONS, 0]; left > 0; round++) {
    for (const episode of episodes) {
      const writes = episode.decisions.filter(({ kind }) => kind === "writes").slice(0, left);
      const decisions = writes.map((write) => ({ ...write, episode: copies.length, task: `${write.task}.${round}` }));
      if (decisions.length > 0) copies.push({ ...episode, decisions });
      left -= decisions.length;
    }
  }
  const figures = summarize(copies.flatMap(({ decisions }) => decisions.map(rowOf)));
  return { summary: { ...summary, ...figures }, bundle, episodes: copies };
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}

const [file = "", bundle, policy] = process.argv.slice(2);
const large = repeated(await replay({ episodes: [file], bundle, policy, judge, keepEpisodes: true }));
const folder = await mkdtemp(join(tmpdir(), "kevgate-report-"));
const path = join(folder, "report.html");
console.log(`written in ${await timed(() => writeReport(path, large))} ms`);
const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;
const conversations = JSON.stringify(large.episodes.map(({ messages }) => messages)).length;
console.log(
  `${large.episodes.length} conversations of ${megabytes(conversations)}, in a file of ${megabytes((await stat(path)).size)}`,
);

const CASES = {
  "the summary, with its chart": ["", ".curve svg path"],
  "the last decision, with its conversation": [`#decision=${DECISIONS}`, ".turn .proposed"],
  "a search of every conversation": ["#view=decisions&search=no+such+words", "[role=status]"],
} as const;
const browser = await launchChromium();
for (const [name, [fragment, selector]] of Object.entries(CASES)) {
  const open = async (page: Page): Promise<void> => {
    await page.goto(pathToFileURL(path).href + fragment, { waitUntil: "commit" });
    await page.waitForSelector(selector, { state: "attached" });
    await page.evaluate("new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))");
  };
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    const page = await browser.newPage();
    times.push(await timed(() => open(page)));
    await page.close();
  }
  console.log(`${name}: median ${median(times)} ms, slowest ${Math.max(...times)} ms`);
}
await browser.close();
await rm(folder, { recursive: true });
