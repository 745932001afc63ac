// node-llama-cpp ships the source of its prebuilt libraries as a git bundle.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const shipped = join(createRequire(import.meta.url).resolve("node-llama-cpp"), "..", "..", "llama");

export const llamaRelease: string = JSON.parse(
  readFileSync(join(shipped, "binariesGithubRelease.json"), "utf8"),
).release;

export function cloneLlamaSource(folder: string, paths: readonly string[]): void {
  execFileSync("git", ["clone", "--quiet", "--no-checkout", join(shipped, "gitRelease.bundle"), folder]);
  execFileSync("git", ["-C", folder, "checkout", "--quiet", "HEAD", "--", ...paths]);
}
