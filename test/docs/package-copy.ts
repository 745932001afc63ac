import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { catalogue } from "../../src/models/catalogue.js";
import { repoPath } from "../gate/fixtures.js";
import { tinyKev } from "../models/fixtures.js";
import { sha256 } from "../models/mock-hub.js";
import { read } from "./pages.js";

const IDS = ["kev-4b", "kev-9b", "kev-0.8b"];

/**
 * Installs the built package for the projects in `home`. Its catalogue lists tiny random-weight files under Kev's names,
 * so that `kev-4b` can be pulled, verified and asked. Their answers mean nothing.
 */
export async function installCopy(root) {
  const home = join(root, "home");
  const folder = join(home, "node_modules/kevgate");
  // The type check of the snippets keeps its files in dist for a moment.
  const filter = (path) => !path.includes("dist/snippets-");
  for (const name of ["package.json", "bin", "dist", "examples/returns"])
    cpSync(repoPath(name), join(folder, name), { recursive: true, filter });
  symlinkSync(repoPath("native"), join(folder, "native"));
  symlinkSync(repoPath("node_modules"), join(root, "node_modules"));

  const vocabulary = { corpus: read("examples/returns/policy.md") + read("examples/returns/episodes.jsonl") };
  const weights = {};
  const models = [];
  for (const [seed, id] of IDS.entries()) {
    const entry = catalogue.find((each) => each.id === id);
    weights[entry.file] = await tinyKev({ seed, vocabulary });
    const content = readFileSync(weights[entry.file]);
    models.push({ ...entry, bytes: content.length, sha256: sha256(content) });
  }
  mkdirSync(join(folder, "models"));
  writeFileSync(join(folder, "models/catalogue.json"), JSON.stringify({ version: 1, models }));
  return { home, folder, weights };
}
