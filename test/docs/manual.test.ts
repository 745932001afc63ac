import { spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { kevgate, kevgateIn } from "../cli/kevgate.js";
import { repoPath, scratchFolder, scriptedJudge } from "../gate/fixtures.js";

const read = (page) => readFileSync(repoPath(page), "utf8");
const pages = ["README.md", ...readdirSync(repoPath("docs")).flatMap((n) => (n.endsWith(".md") ? `docs/${n}` : []))];
const FENCED = /^```(\w*)\n(.*?)^```/gms;
const blocksIn = (...languages) =>
  pages.flatMap((page) =>
    [...read(page).matchAll(FENCED)].flatMap(([, tag, text]) => (languages.includes(tag) ? text : [])),
  );

const commands = blocksIn("sh", "console")
  .flatMap((text) => text.replace(/\\\n/g, " ").split("\n"))
  .flatMap((line) => /^\s*(?:\$ )?kevgate ([^#&]*)/.exec(line)?.[1].trim() ?? []);
/** The others need a model's weights, an LLM, a benchmark's results, or more episodes than the example has. */
const isRunnable = (command) =>
  /^(check|replay|test|hash|ask|init|score) /.test(command) && !/site\/|[*${]|airline .*--policy/.test(command);

test.each(pages)("every link in %s leads to a file, and to a heading there", (page) => {
  const anchorsOf = (text) =>
    [...text.replace(FENCED, "").matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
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

const server = createServer(async (request, response) => {
  response.end(JSON.stringify(await scriptedJudge().ask(await json(request))));
});
beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
afterAll(() => void server.close());

/** The example, under the names that the manual gives to a user's files. */
function project() {
  const folder = scratchFolder();
  cpSync(repoPath("examples/returns"), folder, { recursive: true });
  for (const name of ["examples", "bundles"]) symlinkSync(repoPath(name), join(folder, name));
  symlinkSync("bundle", join(folder, "bundle-next"));
  symlinkSync("episodes.jsonl", join(folder, "runs.jsonl"));
  writeFileSync(join(folder, "request.json"), '{"state": "Hello.", "questions": {"greets": {"type": "noul"}}}');
  for (const [reward, name] of ["without-gate.json", "with-gate.json"].entries())
    writeFileSync(
      join(folder, name),
      JSON.stringify({ taskId: "1", reward, messages: [{ role: "user", content: "Hi" }] }),
    );
  return folder;
}

test.each([...new Set(commands.filter(isRunnable))])("kevgate %s", async (command) => {
  const url = `http://127.0.0.1:${server.address().port}`;
  const judged = /^replay(?!.*(--model|--no-judge))/.test(command) ? `${command} --model kev-4b` : command;
  const args = judged.replace(/model kev-\w+/g, `judge-url ${url}`).split(/\s+/);
  const { status, stdout, stderr } = await kevgateIn(project(), ...args);
  expect(status, stderr).toBe(command.startsWith("check") ? 1 : 0);
  const shown = blocksIn("console").find((text) => text.startsWith(`$ kevgate ${command}\n`));
  const timeless = (text) => text.replace(/\d+ ms/, "");
  if (shown) expect(timeless(stdout)).toContain(timeless(shown.slice(shown.indexOf("\n") + 1)));
});

test("the commands that cannot run here use only options that exist", async () => {
  const others = commands.filter((command) => !isRunnable(command));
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
  const snippets = blocksIn("ts");
  for (const [index, text] of snippets.entries()) writeFileSync(join(folder, `${index}.mts`), text);
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: "nodenext", types: ["node"] };
  const files = [repoPath("test/docs/ambient.d.ts"), ...snippets.map((_, index) => `${index}.mts`)];
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, files }));
  const { status, stdout } = spawnSync(repoPath("node_modules/.bin/tsc"), ["-p", folder], { encoding: "utf8" });
  expect([status, stdout]).toEqual([0, ""]);
});
