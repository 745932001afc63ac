import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { BACKEND_PACKAGES, writeLock } from "../../scripts/air-gap/package.js";
import { inRepository as inRepo } from "../../scripts/paths.js";
import { PLATFORM } from "../../src/judge/llama/build-files.js";

export { inRepo };
export const backend = BACKEND_PACKAGES[PLATFORM]?.base;
export const manifest = JSON.parse(readFileSync(inRepo("package.json"), "utf8"));

/** A user's shell has none of what `npm test` adds, and above all not this checkout's tools. */
const shell = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_[a-z]|NODE_(ENV|PATH)$)/.test(name))),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.endsWith(join("node_modules", ".bin")))
    .join(delimiter),
  npm_config_prefer_offline: "true",
};

export function attempt(cwd, [command, ...args], env = {}) {
  return new Promise((resolve) => {
    execFile(command, args, { cwd, env: { ...shell, ...env }, maxBuffer: Infinity }, (error, stdout, stderr) =>
      resolve({ status: error ? error.code : 0, stdout, stderr }),
    );
  });
}

export async function run(cwd, command, env = {}) {
  const { status, stdout, stderr } = await attempt(cwd, command, env);
  if (status !== 0) throw new Error(`${command.join(" ")} gave ${status}:\n${stdout}\n${stderr}`);
  return stdout;
}

/** A PATH that has these programs and no others. */
export function pathWithOnly(folder, programs) {
  mkdirSync(folder);
  for (const program of programs) {
    const places = shell.PATH.split(delimiter).map((place) => join(place, program));
    const found = places.find(existsSync);
    if (!found) throw new Error(`this test needs ${program}`);
    symlinkSync(found, join(folder, program));
  }
  return folder;
}

/** A repository whose one commit is the working tree, so with nothing built. */
export async function snapshot(folder) {
  const listed = await run(inRepo(""), ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const path of listed.split("\0").filter((path) => path && existsSync(inRepo(path)))) {
    cpSync(inRepo(path), join(folder, path));
  }
  // npm installs all that the lock file has for each pack and each git install, and no build needs a GPU's libraries.
  await writeLock(folder, PLATFORM, [backend]);
  await run(folder, ["git", "init", "--quiet"]);
  await run(folder, ["git", "add", "--all"]);
  await run(folder, ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-qm", "Snapshot"]);
  return folder;
}

export function newProject(folder) {
  cpSync(inRepo("test/install/user"), folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true }));
  return folder;
}
