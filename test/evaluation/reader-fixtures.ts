import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readEpisodes } from "../../src/evaluation/episode.js";
import { scratchFile, scratchFolder } from "../gate/fixtures.js";

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
export const jsonFile = (value) => scratchFile(JSON.stringify(value, null, 2));

/** Writes the files into a new folder, and gives a function from a name to its path. */
export function folderOf(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return (name) => join(folder, name);
}

export async function readAll(...paths) {
  const read = { episodes: [], problems: [] };
  for await (const { place, value, problem } of readEpisodes(paths)) {
    if (value) read.episodes.push(value);
    else read.problems.push(`${place}: ${problem}`);
  }
  return read;
}

/** A line for each text, call and result. */
export const linesOf = ({ messages }) =>
  messages.flatMap(({ role, text, calls = [], call, isError }) => [
    ...(text ? [`${role === "tool" ? `${call?.name} ${isError ? "failed" : "gave"}` : role}: ${text}`] : []),
    ...calls.map((each) => `${each.name} ${each.arguments}`),
  ]);

export const labelsOf = ({ messages, labels }) =>
  messages.flatMap(({ calls = [] }) => calls.map(({ id }) => labels.get(id) ?? "none"));
