import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { kevgate } from "../cli/kevgate.js";
import { repoPath } from "../gate/fixtures.js";
import { NOT_RUN } from "./not-run.js";
import { anchorOf, blocks, FENCED, pages, read, textOf } from "./pages.js";

test.each(pages)("every link in %s leads to a file, and to a heading there", (page) => {
  const anchorsOf = (text) =>
    [...text.replace(FENCED, "").matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));
  const isBroken = (link) => {
    const [file, anchor] = link.split("#");
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(repoPath(target)) || (anchor && !anchorsOf(read(target)).includes(anchor));
  };
  const links = [
    ...read(page)
      .replace(FENCED, "")
      .matchAll(/\]\((?!https:)([^)\s]+)\)/g),
  ].map(([, link]) => link);
  expect(links.filter(isBroken)).toEqual([]);
});

test("the commands that are not run use only options that exist", async () => {
  const others = Object.keys(NOT_RUN)
    .flatMap((name) => textOf(name).replace(/\\\n/g, " ").split("\n"))
    .flatMap((line) => /^\s*kevgate ([^#&]*)/.exec(line)?.[1].trim() ?? []);
  const nameOf = (command) => /^(models \w+|\w+)/.exec(command)[0];
  for (const name of new Set(others.map(nameOf))) {
    const { stdout } = await kevgate(...name.split(" "), "--help");
    expect(stdout).toContain(`Usage: kevgate ${name}`);
    const flags = others
      .filter((command) => nameOf(command) === name)
      .flatMap((command) => command.match(/--[\w-]+/g) ?? []);
    expect(flags.filter((flag) => !stdout.includes(`${flag} `))).toEqual([]);
  }
});

test("the TypeScript snippets agree with the package's types", () => {
  // Inside the package, so that they can import it by its name.
  const folder = mkdtempSync(repoPath("dist/snippets-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const snippets = blocks.flatMap(({ language, text }) => (language === "ts" ? text : []));
  for (const [index, text] of snippets.entries()) writeFileSync(join(folder, `${index}.mts`), text);
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: "nodenext", types: ["node"] };
  const files = [repoPath("test/docs/ambient.d.ts"), ...snippets.map((_, index) => `${index}.mts`)];
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, files }));
  const { status, stdout } = spawnSync(repoPath("node_modules/.bin/tsc"), ["-p", folder], { encoding: "utf8" });
  expect([status, stdout]).toEqual([0, ""]);
});
