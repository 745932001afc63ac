import { readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import glob from "fast-glob";
import { cloneLlamaSource, llamaRelease } from "../../src/judge/llama/build-source.js";
import { inRepository } from "../paths.js";
import type { ChosenModel } from "./contents.js";
import { npm, writeJson } from "./package.js";

const NOTICES = "{licen[sc]e,copying,notice}*";

const section = (title: string, ...texts: string[]): string => [`==== ${title} ====`, ...texts].join("\n\n");

/** Writes the SBOM and the licences. npm lists the packages, and knows nothing of llama.cpp or the models. */
export async function describePackage(root: string, scratch: string, models: readonly ChosenModel[]): Promise<void> {
  const folder = join(root, "kevgate");
  const sbom = JSON.parse(npm(folder, "sbom", "--sbom-format=cyclonedx", "--sbom-type=application"));
  sbom.components.push(
    {
      type: "library",
      name: "llama.cpp",
      version: llamaRelease,
      purl: `pkg:github/ggml-org/llama.cpp@${llamaRelease}`,
      licenses: [{ license: { id: "MIT" } }],
    },
    ...models.map(({ inArchive, sha256, entry }) => ({
      type: "machine-learning-model",
      name: basename(inArchive),
      hashes: [{ alg: "SHA-256", content: sha256 }],
      ...(entry && { group: entry.repo, licenses: [{ license: { id: "Apache-2.0" } }] }),
    })),
  );
  await writeJson(join(root, "sbom.cdx.json"), sbom);

  const llama = join(scratch, "llama.cpp");
  cloneLlamaSource(llama, ["LICENSE", "licenses"]);
  const installed: { name: string; version: string; license?: string; path: string }[] = JSON.parse(
    npm(folder, "query", "*"),
  );
  const sections = await Promise.all([
    ...installed.map(async ({ name, version, license = "no licence declared", path }) =>
      section(`${name} ${version} (${license})`, ...(await textsIn(path, [NOTICES, "licenses/*"]))),
    ),
    section(`llama.cpp ${llamaRelease} (MIT)`, ...(await textsIn(llama, [NOTICES, "licenses/*"]))),
    section("In the report's page", ...(await textsIn(folder, ["dist/evaluation/report/page/licences.txt"]))),
    ...models.map(async ({ inArchive, entry }) => {
      if (!entry) return section(inArchive, "This file is not in the catalogue. Its licence is its source's.");
      // A GGUF file comes without the licence's text. TypeScript's copy is the plain one.
      const apache = await textsIn(inRepository("node_modules/typescript"), ["LICENSE"]);
      return section(`${inArchive}, from ${entry.repo} (Apache-2.0)`, ...apache);
    }),
  ]);
  await writeFile(join(root, "LICENCES.txt"), `${sections.join("\n\n")}\n`);
}

async function textsIn(cwd: string, patterns: string[]): Promise<string[]> {
  const paths = await glob(patterns, { cwd, caseSensitiveMatch: false, absolute: true });
  return Promise.all(paths.sort().map((path) => readFile(path, "utf8")));
}
