// Builds llama-server from the same llama.cpp source as the judge's libraries, and prints its path.
import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { cloneLlamaSource, llamaRelease } from "../src/judge/llama/build-source.js";
import { cacheDir } from "../src/models/cache-dir.js";

// Arguments go to CMake, and each set of them has a build of its own.
const options = process.argv.slice(2);
const source = join(cacheDir(), [`llama.cpp-${llamaRelease}`, ...options].join("").replace(/[^\w.-]/g, "_"));
const build = join(source, "build");
const server = join(build, "bin", "llama-server");

if (!existsSync(server)) {
  console.error("Building llama-server, which takes about ten minutes on two cores");
  const cmake = (...args: string[]): unknown => execFileSync("cmake", args, { stdio: ["ignore", 2, 2] });
  const without = ["OPENSSL", "BUILD_UI", "USE_PREBUILT_UI", "BUILD_TESTS"].map((part) => `-DLLAMA_${part}=OFF`);
  rmSync(source, { recursive: true, force: true });
  cloneLlamaSource(source, ["."]);
  cmake("-S", source, "-B", build, "-DCMAKE_BUILD_TYPE=Release", ...without, ...options);
  cmake("--build", build, "--target", "llama-server", "--parallel", String(availableParallelism()));
}
console.log(server);
