import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { repoPath } from "./gate/fixtures.js";

/** A folder may import those after it. Files directly in src/ are for all, and import no folder. */
const ORDER = "cli server adapters compiler evaluation gate judge bundle sandbox models conversation".split(" ");
const ENTRIES = ["index.ts", "if-missing-run-kevgate-build.ts"];

const rankOf = (file) => (file.includes("/") ? ORDER.indexOf(file.split("/")[0]) : ORDER.length);

test("imports point one way", async () => {
  const files = await glob("**/*.{ts,tsx}", { cwd: repoPath("src"), ignore: ENTRIES });
  const imports = files.flatMap((file) =>
    [...readFileSync(repoPath(`src/${file}`), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, path]) => [
      file,
      join(dirname(file), path),
    ]),
  );
  expect(imports.length).toBeGreaterThan(files.length);
  expect(files.filter((file) => rankOf(file) < 0)).toEqual([]);
  expect(imports.filter(([from, to]) => rankOf(to) < rankOf(from))).toEqual([]);
});
