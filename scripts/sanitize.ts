// Runs the addon's tests under AddressSanitizer and UBSan, on Linux with GCC. llama.cpp's prebuilt libraries are not
// instrumented, although their allocations and their calls to the C library are checked.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { buildAddon } from "../src/judge/llama/build.js";
import { inRepository } from "./paths.js";

const TESTS = ["test/judge/addon.test.ts", "test/judge/native-judge.test.ts", "test/judge/ending.test.ts"];
const root = inRepository();

const library = (name: string): string =>
  execFileSync(process.env.CXX ?? "c++", [`-print-file-name=${name}`], { encoding: "utf8" }).trim();

const addon = buildAddon({ sanitize: "address,undefined" });
for (const symbol of ["__asan_report", "__ubsan_handle"]) {
  if (!readFileSync(addon).includes(symbol)) throw new Error(`${addon} is not instrumented: it never calls ${symbol}`);
}

const env = {
  ...process.env,
  KEVGATE_ADDON: addon,
  KEVGATE_BACKEND: "cpu",
  // Node is not instrumented, so the runtime must come first. It needs the C++ library there to catch exceptions.
  LD_PRELOAD: `${library("libasan.so")} ${library("libstdc++.so")}`,
  // Node frees little at exit.
  ASAN_OPTIONS: "detect_leaks=0",
  UBSAN_OPTIONS: "print_stacktrace=1",
};

const { status } = spawnSync(process.execPath, ["node_modules/vitest/vitest.mjs", "run", ...TESTS], {
  cwd: root,
  env,
  stdio: "inherit",
});
process.exitCode = status ?? 1;
