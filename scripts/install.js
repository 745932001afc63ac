// Plain JavaScript, because it runs before anything is installed.
import "../bin/require-node.js";
import { execSync } from "node:child_process";
import { statSync } from "node:fs";

const installed = statSync("node_modules/.package-lock.json", { throwIfNoEntry: false });
if (!installed || installed.mtimeMs < statSync("package-lock.json").mtimeMs) {
  console.error("Installing dependencies (about 450 MB on Linux, most of it the GPU backends)");
  // An npm command that runs this hands its own flags down, and keeps stdout for its own result.
  execSync("npm ci --ignore-scripts --include=dev --include=optional --no-dry-run --no-global", { stdio: [0, 2, 2] });
}
