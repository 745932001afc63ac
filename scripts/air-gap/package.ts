import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { extract } from "tar";
import { InputError } from "../../src/errors.js";
import { prebuiltFile } from "../../src/judge/llama/build-files.js";
import { inRepository } from "../paths.js";

/** Under @node-llama-cpp: what each platform needs, and what a GPU adds. */
export const BACKEND_PACKAGES: Record<string, { base: string; gpus?: Record<string, string[]> }> = {
  "linux-x64": {
    base: "linux-x64",
    gpus: { cuda: ["linux-x64-cuda", "linux-x64-cuda-ext"], vulkan: ["linux-x64-vulkan"] },
  },
  "linux-arm64": { base: "linux-arm64" },
  "darwin-arm64": { base: "mac-arm64-metal" },
  "darwin-x64": { base: "mac-x64" },
};

export const npm = (cwd: string, ...args: string[]): string =>
  execFileSync("npm", args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", 2], maxBuffer: Infinity });

const readJson = async (path: string) => JSON.parse(await readFile(path, "utf8"));
export const writeJson = (path: string, value: object): Promise<void> =>
  writeFile(path, `${JSON.stringify(value, null, 2)}\n`);

/** Fills `folder` with the package and the locked versions of its dependencies. */
export async function stagePackage(
  folder: string,
  scratch: string,
  { platform, gpu, package: given }: { platform: string; gpu?: string; package?: string },
): Promise<void> {
  const { base, gpus = {} } = BACKEND_PACKAGES[platform] ?? {};
  const forGpu = gpu ? gpus[gpu] : [];
  if (!base || !forGpu) throw new InputError(`there are no ${gpu ?? "llama.cpp"} libraries for ${platform}`);

  await mkdir(folder, { recursive: true });
  await extract({ file: given ? resolve(given) : await pack(scratch), cwd: folder, strip: 1, strict: true });
  if (!existsSync(prebuiltFile(platform, join(folder, "native")))) {
    throw new InputError(`the package has no addon for ${platform}. Run this there, or give a release's --package`);
  }
  await installDependencies(folder, platform, [base, ...forGpu]);
}

async function installDependencies(folder: string, platform: string, backends: readonly string[]): Promise<void> {
  const { scripts, devDependencies, ...manifest } = await readJson(join(folder, "package.json"));
  const [os, cpu] = platform.split("-");
  await writeLock(folder, platform, backends);
  await writeJson(join(folder, "package.json"), manifest);
  npm(
    folder,
    "ci",
    "--include=optional",
    "--ignore-scripts",
    "--no-bin-links",
    `--os=${os}`,
    `--cpu=${cpu}`,
    "--libc=glibc",
  );
  await forgetAbsentOptions(folder);
  // With these bundled, npm installs a tar of the folder and asks no registry.
  await writeJson(join(folder, "package.json"), {
    ...manifest,
    bundleDependencies: Object.keys(manifest.dependencies),
  });
}

/** `npm ci` at the site would insist on other platforms' packages, which it has no way to look up. */
async function forgetAbsentOptions(folder: string): Promise<void> {
  const installed = Object.keys((await readJson(join(folder, "node_modules/.package-lock.json"))).packages);
  const isInstalled = ([name]: [string, unknown]): boolean =>
    installed.some((path) => path.endsWith(`node_modules/${name}`));
  for (const path of installed.map((place) => join(folder, place, "package.json"))) {
    const manifest = await readJson(path);
    const options = Object.entries(manifest.optionalDependencies ?? {});
    if (options.every(isInstalled)) continue;
    await writeJson(path, { ...manifest, optionalDependencies: Object.fromEntries(options.filter(isInstalled)) });
  }
}

/** The checkout's lock file. npm skips an optional package for another system, and has no other way to skip just some. */
export async function writeLock(folder: string, platform: string, backends: readonly string[]): Promise<void> {
  const lock = await readJson(inRepository("package-lock.json"));
  for (const [path, entry] of Object.entries<{ os?: string[] }>(lock.packages)) {
    const backend = /@node-llama-cpp\/([^/]+)$/.exec(path)?.[1];
    if (backend && !backends.includes(backend)) entry.os = [`!${platform.split("-")[0]}`];
  }
  await writeJson(join(folder, "package-lock.json"), lock);
}

async function pack(scratch: string): Promise<string> {
  const folder = join(scratch, "packed");
  await mkdir(folder);
  npm(inRepository(""), "pack", "--no-ignore-scripts", "--loglevel=warn", "--pack-destination", folder);
  return join(folder, ...(await readdir(folder)));
}
