import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { repoPath } from "../gate/fixtures.js";

export const read = (page) => readFileSync(repoPath(page), "utf8");
export const pages = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync(repoPath("docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

export const FENCED = /^[ >]*(?<fence>`{3,}|~{3,})(?<language>\w*)[^\n]*\n(?<text>.*?)^[ >]*\k<fence>/gms;
const HEADING_OR_FENCED = new RegExp(`^#+ (?<heading>[^\\n]*)|${FENCED.source}`, FENCED.flags);

export const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

function* blocksOf(page) {
  let [section, count] = [basename(page), 0];
  for (const { groups } of read(page).matchAll(HEADING_OR_FENCED)) {
    const { heading, language, text } = groups;
    if (heading) [section, count] = [`${basename(page)}#${anchorOf(heading)}`, 0];
    else yield { name: ++count === 1 ? section : `${section} ${count}`, language, text };
  }
}

/** Every fenced block. A section's first is named `page.md#heading`, and its second `page.md#heading 2`. */
export const blocks = pages.flatMap((page) => [...blocksOf(page)]);
export const textOf = (name) => blocks.find((block) => block.name === name).text;
