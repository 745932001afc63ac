import { execSync } from "node:child_process";
import { cpSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const SOURCE = ["package.json", "tsconfig.json", "src", "scripts/build-report.ts"];

/** Makes dist/ as npm would have, in a scratch copy, so that the tools stay out of the user's project. */
export function compileSource() {
  console.error("Compiling kevgate's TypeScript. npm fetches the tools for it, and runs none of their scripts.");
  const scratch = mkdtempSync(join(root, ".compile-"));
  const npm = (command) => execSync(`npm ${command}`, { cwd: scratch, stdio: ["ignore", 2, 2] });
  try {
    for (const path of SOURCE) cpSync(join(root, path), join(scratch, path), { recursive: true });
    // Its hundreds of megabytes are installed already, where this folder finds them.
    npm("pkg delete dependencies.node-llama-cpp --prefix .");
    npm("install --prefix . --ignore-scripts --include=dev --include=optional --no-audit --no-fund");
    // npm packs no lock file, and a dependency's newer types must not fail the build.
    npm("run --silent build:js -- --noCheck");
    rmSync(join(root, "dist"), { recursive: true, force: true });
    renameSync(join(scratch, "dist"), join(root, "dist"));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
