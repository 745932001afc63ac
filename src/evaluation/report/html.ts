import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import type { Overview, PackedEpisode } from "./data.js";

/** What a reader would not see, or what would reorder or break the text around it. */
const UNSEEN = /(?![\t\n\r])[\p{Cc}\u200b\u2028\u2029\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

const codePoint = (character: string): string =>
  `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`;

const revealed = (_: string, value: unknown): unknown =>
  typeof value === "string" ? value.replace(UNSEEN, codePoint) : value;

/** Base64 has no character that could end the element, whatever a transcript holds. */
function packed(id: string, value: Overview | PackedEpisode[]): string {
  const base64 = gzipSync(JSON.stringify(value, revealed)).toString("base64");
  return `<script type="application/gzip" id="${id}">${base64}</script>\n`;
}

const built = (name: string): Promise<string> =>
  readFile(new URL(`../../../dist/evaluation/report/page/${name}`, import.meta.url), "utf8");

const allowed = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

/** The file, in pieces. The page's own script and style are all that a browser may run or load. */
export async function htmlOf(overview: Overview, blocks: Iterable<PackedEpisode[]>): Promise<string[]> {
  const [script, style, licences] = await Promise.all([built("main.js"), built("style.css"), built("licences.txt")]);
  const policy = `default-src 'none'; script-src ${allowed(script)}; style-src ${allowed(style)}; base-uri 'none'; form-action 'none'`;
  const head = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>kevgate report</title>
<style>${style}</style>
</head>
<body>
<div id="app"><p class="loading">If no report appears, this viewer runs no JavaScript or the file is cut short. Open the whole file in a browser.</p></div>
`;
  const tail = `<script>${script}</script>
<script type="text/plain" id="licences">
${licences}
</script>
</body>
</html>
`;
  const data = Array.from(blocks, (block, index) => packed(`block-${index}`, block));
  return [head, packed("overview", overview), ...data, tail];
}
