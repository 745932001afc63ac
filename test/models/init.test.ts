import { mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { writeProject } from "../../src/cli/init-project.js";
import { kevgate, run } from "./command.js";
import { emptyCache } from "./mock-hub.js";

test("the commands that init prints work as they are pasted", async () => {
  const folder = join(emptyCache(), "Ann's $HOME project");
  const { stdout } = await kevgate("init", folder);
  expect(stdout).not.toMatch(/\bnp[mx]\b/);
  const [cd, ...commands] = stdout.split("\n").filter((line) => line && !line.startsWith("#"));
  // The doctor has tests of its own.
  const results = await Promise.all(
    commands.map((command) => run("sh", ["-c", `${cd} && ${command.replace(/doctor$/, "doctor --help")}`])),
  );
  expect(results).toMatchObject([
    { status: 0, stdout: expect.stringMatching(/^FLAG.*wrong_amount.*PASS.*passed:.*204/s) },
    { status: 1, stdout: expect.stringContaining("wrong_amount") },
    { status: 0 },
    { status: 0 },
    { status: 0, stdout: expect.stringContaining("Compiled bundle") },
    { status: 0, stdout: expect.stringContaining("Usage: kevgate doctor") },
  ]);
});

test("npm and npx are pointed at this copy, never at the registry", () => {
  const folder = emptyCache();
  writeProject(folder);
  expect(JSON.parse(readFileSync(join(folder, "package.json"))).dependencies).toEqual({ kevgate: `file:${resolve()}` });
  expect(realpathSync(join(folder, "node_modules/.bin/kevgate"))).toBe(resolve("bin/kevgate.js"));
});

test("nothing is overwritten", () => {
  const folder = join(emptyCache(), "project");
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), "{}");
  expect(writeProject(folder)).not.toContain("package.json");
  expect(readFileSync(join(folder, "package.json"), "utf8")).toBe("{}");
  expect(writeProject(folder)).toEqual([]);

  const taken = join(folder, "taken");
  mkdirSync(taken);
  writeFileSync(join(taken, "tools.json"), "[]");
  expect(() => writeProject(taken)).toThrow("it has its own tools.json, so nothing was written");
  expect(readdirSync(taken)).toEqual(["tools.json"]);
  expect(() => writeProject(join(taken, "tools.json"))).toThrow("cannot start a project");
});
