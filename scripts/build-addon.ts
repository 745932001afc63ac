import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cloneLlamaSource, llamaRelease } from "./llama-source.js";

const HEADER_FOLDERS = ["include", "ggml/include"];
const native = fileURLToPath(new URL("../native", import.meta.url));
const include = join(native, "build", "include");
const stamp = join(include, `${llamaRelease}.stamp`);

for (const tool of ["git", "cmake"]) {
  if (spawnSync(tool, ["--version"]).error) {
    console.error(`Building the addon needs git, CMake and a C++17 compiler, and ${tool} is not on the PATH.`);
    process.exit(1);
  }
}

// The addon shares the ABI of node-llama-cpp's libraries, so it takes its headers from their source.
if (!existsSync(stamp)) {
  console.error("Unpacking llama.cpp's headers");
  const source = mkdtempSync(join(tmpdir(), "kevgate-llama-"));
  try {
    cloneLlamaSource(source, HEADER_FOLDERS);
    rmSync(include, { recursive: true, force: true });
    for (const folder of HEADER_FOLDERS) cpSync(join(source, folder), include, { recursive: true });
    writeFileSync(stamp, "");
  } finally {
    rmSync(source, { recursive: true, force: true });
  }
}

const cmakeJs = createRequire(import.meta.url).resolve("cmake-js/bin/cmake-js");
const options = ["--directory", native, "--out", join(native, "build", "cmake"), "--log-level", "warn"];
execFileSync(process.execPath, [cmakeJs, "build", ...options], { stdio: ["ignore", 2, 2] });
