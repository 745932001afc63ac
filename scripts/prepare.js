// npm runs this before it packs the checkout, as it also does to install from a git URL.
import { execSync, spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";

const command = process.env.npm_command;
const packing = command === "pack" || command === "publish";
const withoutTools = existsSync("node_modules") && !existsSync("node_modules/typescript");

// An installed copy has no lock file. npm runs this there when a project links to it, as `kevgate init`'s does.
if (!existsSync("package-lock.json")) process.exit();
// It also runs on every `npx kevgate` in the checkout, and after `npm ci --omit=dev`.
if (command === "exec" || (withoutTools && !packing)) process.exit();

await import("./install.js");
// tsc leaves the output of deleted files behind.
if (packing) rmSync("dist", { recursive: true, force: true });

// npm keeps stdout for its own result.
const stdio = ["ignore", 2, 2];
execSync("npm run --silent build:js -- --noCheck", { stdio });
if (spawnSync("tsx scripts/build-addon.ts --prebuilt", { shell: true, stdio }).status !== 0) {
  console.error("Going on without the addon. All but the local judge works, and `kevgate build` adds that later.");
}
