import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { list } from "tar";
import { expect, test } from "vitest";
import { prebuiltFile } from "../../src/judge/llama/build-files.js";
import { once } from "../../src/once.js";
import { tinyKev } from "../models/fixtures.js";
import { attempt, backend, inRepo, manifest, newProject, pathWithOnly, run } from "./fixtures.js";

const BUILD = ["npx", "--no-install", "kevgate", "build"];
const versioned = (name) => `${name}@${manifest.devDependencies[name]}`;

// What docs/install.md gives for a small install. It spares these tests 700 MB each.
const SMALL = [
  "--omit=optional",
  "--save-exact",
  `@node-llama-cpp/${backend}@${manifest.dependencies["node-llama-cpp"]}`,
];

export function developerSuite({ scratch, clone, tarball }) {
  const cache = () => ({ KEVGATE_CACHE: scratch("cache") });
  const install = async (name, ...args) => {
    const project = newProject(scratch(name));
    await run(project, ["npm", "install", ...args]);
    return project;
  };
  const gitUrl = async () => `git+${pathToFileURL(await clone())}`;
  const fromTarball = once(async () => {
    const others = [...Object.keys(manifest.peerDependencies), "@types/node"].map(versioned);
    return install("tarball", "--ignore-scripts", await tarball(), ...others);
  });
  const fromGit = once(async () => install("git", await gitUrl(), ...SMALL));
  const fromGitWithoutScripts = once(async () => {
    const project = await install("git-without-scripts", "--ignore-scripts", await gitUrl(), ...SMALL);
    const unbuilt = {
      command: await attempt(project, ["node_modules/.bin/kevgate", "check"]),
      library: await attempt(project, ["node", "check.mjs"]),
    };
    return { project, unbuilt, build: await attempt(project, BUILD) };
  });
  const checks = async (project) => {
    const result = await attempt(project, ["node", "check.mjs", await tinyKev()], cache());
    expect(result).toEqual({ status: 0, stdout: expect.stringMatching(/^checked/), stderr: "" });
  };

  test("from git with scripts off, it names the command that builds it, and that works", async () => {
    const { project, unbuilt, build } = await fromGitWithoutScripts();
    expect(unbuilt.command).toMatchObject({ status: 3, stderr: expect.stringContaining(BUILD.join(" ")) });
    expect(unbuilt.library.stderr).toContain("if-missing-run-kevgate-build");
    expect(build.status, build.stderr).toBe(0);
    expect(existsSync(join(project, "node_modules/tsx"))).toBe(false);
    await checks(project);
  });

  test("from git, it checks", async () => checks(await fromGit()));

  test("from the tarball with scripts off, it checks", async () => checks(await fromTarball()));

  test("every export loads and has types", async () => {
    const project = await fromTarball();
    const entries = Object.keys(manifest.exports).filter((path) => !path.endsWith(".json"));
    const imports = entries.map((path) => `assert(Object.keys(await import("kevgate${path.slice(1)}")).length > 0);`);
    writeFileSync(join(project, "entries.mjs"), ['import assert from "node:assert";', ...imports].join("\n"));
    // Nor does one print a warning.
    expect(await attempt(project, ["node", "entries.mjs"])).toMatchObject({ status: 0, stderr: "" });

    const tsc = [inRepo("node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "--types", "node"];
    await run(project, [...tsc, "types.mts"]);
    // The frameworks' own declarations need it.
    await run(project, [...tsc, "--skipLibCheck", "other-types.mts"]);
  });

  test("a project from init runs, also after npm has installed in it", async () => {
    const project = scratch("started");
    await run(await fromTarball(), ["npx", "--no-install", "kevgate", "init", project]);
    await run(project, ["npm", "install"]);
    expect(await run(project, ["node", "agent.mjs"])).toMatch(/^FLAG.*passed:.*204/s);
  });

  test("the judge starts in a program given on node's command line", async () => {
    const program = `import { createGate } from "kevgate"; await (await createGate({ judge: { model: process.argv[1] } })).close(); console.log("closed")`;
    const command = ["node", "--input-type=module", "--eval", program, await tinyKev()];
    expect(await run(await fromTarball(), command, cache())).toBe("closed\n");
  });

  test("the tarball passes publint, and holds what users need", async () => {
    await run(scratch(""), [inRepo("node_modules/.bin/publint"), "--strict", await tarball()]);
    const paths = [];
    await list({ file: await tarball(), onEntry: ({ path }) => paths.push(path.replace("package/", "")) });
    const needed = [
      prebuiltFile(undefined, "native"),
      "examples/returns/tools.json",
      "bundles/airline/bundle.yaml",
      "docs/install.md",
      "CHANGELOG.md",
    ];
    expect(paths).toEqual(expect.arrayContaining(needed));
    // A binding.gyp would make npm run node-gyp on the user's machine.
    expect(paths.filter((path) => /^(test\/|bundles\/\w+\/answers|native\/build|binding\.gyp)/.test(path))).toEqual([]);
  });

  test("with no CMake, the build says what to install", async () => {
    const PATH = pathWithOnly(scratch("no-cmake"), ["node", "git"]);
    const result = await attempt(await fromTarball(), ["node_modules/.bin/kevgate", "build"], { PATH });
    expect(result).toMatchObject({ status: 3, stderr: expect.stringMatching(/cmake does not run.*install.*cmake/) });
  });
}
