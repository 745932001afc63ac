import { lstatSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import fg from "fast-glob";
import { InputError, messageOf } from "../errors.js";
import { PACKAGE } from "../package.js";

export const PACKAGE_ROOT = resolve(fileURLToPath(new URL("../..", import.meta.url)));
const BIN = PACKAGE.bin.kevgate;
const TEMPLATE = join(PACKAGE_ROOT, "examples", "returns");

/** What runs kevgate from the project's folder. It is never `npx`, which asks the registry for what it cannot find. */
export const KEVGATE = process.platform === "win32" ? `node node_modules/kevgate/${BIN}` : "node_modules/.bin/kevgate";

/** By path, because that name on the registry is not ours. */
const MANIFEST = { private: true, type: "module", dependencies: { kevgate: `file:${PACKAGE_ROOT}` } };

/** Gives the names of what it made. If one of the example's files is there with other content, it makes nothing. */
export function writeProject(folder: string): string[] {
  const isTaken = (name: string): boolean => !!lstatSync(join(folder, name), { throwIfNoEntry: false });
  const names = fg.sync("**", { cwd: TEMPLATE, ignore: ["**/*.prompt.md"] }).sort();
  const example = names.map((name) => [name, readFileSync(join(TEMPLATE, name))] as const);
  const made: string[] = [];
  const make = (name: string, create: (path: string) => void): void => {
    if (isTaken(name)) return;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    create(join(folder, name));
    made.push(name);
  };
  const write = (name: string, content: string | Buffer): void =>
    make(name, (path) => writeFileSync(path, content, { flag: "wx" }));

  try {
    const differing = example.filter(
      ([name, bytes]) => isTaken(name) && !readFileSync(join(folder, name)).equals(bytes),
    );
    if (differing.length > 0) {
      const list = differing.map(([name]) => name).join(", ");
      throw new Error(`it has its own ${list}, so nothing was written. Name a new folder: kevgate init DIR`);
    }
    for (const [name, bytes] of example) write(name, bytes);
    write("package.json", `${JSON.stringify(MANIFEST, null, 2)}\n`);
    write(".gitignore", "node_modules/\n");
    // The links that `npm install` would make of that dependency.
    make("node_modules/kevgate", (path) => symlinkSync(PACKAGE_ROOT, path, "junction"));
    if (process.platform !== "win32")
      make("node_modules/.bin/kevgate", (path) => symlinkSync(`../kevgate/${BIN}`, path));
    return made;
  } catch (cause) {
    throw new InputError(`cannot start a project in ${folder}: ${messageOf(cause)}`, { cause });
  }
}
