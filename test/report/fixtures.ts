import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../../scripts/chromium.js";
import { replay } from "../../src/evaluation/replay/replay.js";
import { writeReport } from "../../src/evaluation/report/report.js";
import { once } from "../../src/once.js";
import { exampleBundle, repoPath, scratchFile, scratchFolder } from "../gate/fixtures.js";

export const exampleEpisodes = readFileSync(repoPath("examples/returns/episodes.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

export const episodesFile = (episodes) =>
  scratchFile(episodes.map((episode) => JSON.stringify(episode)).join("\n"), "episodes.jsonl");

/** Its answers depend on the conversation and the question alone, and spread over every threshold. */
export const noisyJudge = {
  info: { model: "noise" },
  ask: async ({ state, questions }) => {
    const noul = (id) => createHash("sha256").update(`${id} ${state}`).digest().readUInt32BE() / 2 ** 32;
    return { answers: Object.fromEntries(Object.keys(questions).map((id) => [id, { type: "noul", noul: noul(id) }])) };
  },
};

export const replayed = (options = {}) =>
  replay({
    episodes: [repoPath("examples/returns/episodes.jsonl")],
    bundle: exampleBundle,
    judge: false,
    keepEpisodes: true,
    ...options,
  });

export const codeOnly = once(replayed);
export const judged = once(() => replayed({ judge: noisyJudge }));

/** Gives a function that opens a replay's report. The test fails if the page logs an error or asks for anything else. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());
  return async (result, fragment = "", viewport = { width: 1280, height: 900 }) => {
    const path = join(scratchFolder(), "report.html");
    await writeReport(path, result);
    const url = pathToFileURL(path).href;
    const page = await browser.newPage({ viewport, offline: true });
    page.setDefaultTimeout(20_000);
    const troubles = [];
    page.on("request", (request) => request.url().startsWith(url) || troubles.push(request.url()));
    page.on("pageerror", ({ message }) => troubles.push(message));
    page.on("console", (message) => troubles.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(troubles).toEqual([]);
    });
    await page.goto(url + fragment);
    await page.waitForSelector("main");
    const text = (selector) => expect.poll(() => page.locator(selector).first().innerText(), { timeout: 20_000 });
    return { page, text, troubles };
  };
}
