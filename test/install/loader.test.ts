import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { addonFiles, builtFile, loadFirst, prebuiltFile } from "../../src/judge/llama/build-files.js";
import { findLibraries } from "../../src/judge/llama/runtime.js";
import { scratchFolder } from "../gate/fixtures.js";

afterEach(() => vi.unstubAllEnvs());

function unfitting() {
  const path = join(scratchFolder(), "kevgate.node");
  writeFileSync(path, "another system's binary");
  return path;
}

test("a prebuilt addon comes before a local build, and KEVGATE_ADDON replaces both", () => {
  vi.stubEnv("KEVGATE_ADDON", "");
  expect(addonFiles()).toEqual([prebuiltFile(), builtFile()]);
  vi.stubEnv("KEVGATE_ADDON", "/no/such.node");
  expect(() => loadFirst(addonFiles())).toThrow("(there is no /no/such.node). Unset KEVGATE_ADDON");
});

test("one that does not fit gives way to the next", () => {
  expect(loadFirst([unfitting(), ...addonFiles()])).toHaveProperty("loadModel");
});

test("a failed load gives the cause and the command", () => {
  vi.stubEnv("KEVGATE_ADDON", "");
  const file = unfitting();
  expect(() => loadFirst([file, "/no/such.node"])).toThrow(file);
  expect(() => loadFirst([file])).toThrow("Build it with: npx --no-install kevgate build");
});

// The names are those in node-llama-cpp's package for each platform.
test.each([
  ["libllama.metal.v0.9.0.dylib", "libggml.metal.v0.9.0.dylib", "libggml-base.dylib", "libllama-common.dylib"],
  ["libllama.v0.9.0.dylib", "libggml.v0.9.0.dylib", "libggml-base.dylib", "libllama-common.dylib"],
  ["libllama.cuda.v0.9.0.so", "libggml.cuda.v0.9.0.so", "libggml-base.so", "libllama-common.so"],
])("%s is found among a process's libraries, with its ggml", (llama, ggml, base, common) => {
  const loaded = ["llama-addon.node", llama, common, ggml, base].map((name) => `/bins/${name}`);
  expect(findLibraries([...loaded, "/other/libggml-base.dylib"])).toEqual(
    [llama, ggml, base].map((name) => `/bins/${name}`),
  );
});
