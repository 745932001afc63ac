// Makes docs/images/report.png from the example, with no judge: the headline, and below it the first flagged decision.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { replay } from "../src/evaluation/replay/replay.js";
import { writeReport } from "../src/evaluation/report/report.js";
import { launchChromium } from "./chromium.js";
import { inRepository } from "./paths.js";

const WIDTH = 1040;

// The page shows where each episode is, so the paths have to be relative.
process.chdir(inRepository());
const folder = await mkdtemp(join(tmpdir(), "kevgate-report-"));
const path = join(folder, "report.html");
const example = { episodes: ["examples/returns/episodes.jsonl"], bundle: "examples/returns/bundle" };
await writeReport(path, await replay({ ...example, judge: false, keepEpisodes: true }));

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: WIDTH, height: 900 } });

/** From the top of the page to just below an element. */
async function shot(fragment: string, last: string): Promise<string> {
  await page.goto(pathToFileURL(path).href + fragment);
  const { y = 0, height = 0 } = (await page.locator(last).boundingBox()) ?? {};
  const png = await page.screenshot({ fullPage: true, clip: { x: 0, y: 0, width: WIDTH, height: y + height + 16 } });
  return `<img style="display: block" src="data:image/png;base64,${png.toString("base64")}">`;
}

const shots = [await shot("", ".headline"), await shot("#view=decisions&label=wrong", ".turn .proposed")];
await page.goto("about:blank");
await page.setContent(`<body style="display: grid; gap: 2px; margin: 0; background: #b4bdca">${shots.join("")}`);
await page.locator("body").screenshot({ path: "docs/images/report.png" });
await browser.close();
await rm(folder, { recursive: true });
