import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { KevgateError } from "../../errors.js";
import { buildFolder, builtFile, NATIVE } from "./build-files.js";
import { cloneLlamaSource, llamaRelease } from "./build-source.js";

const HEADER_FOLDERS = ["include", "ggml/include"];

const GET_TOOLS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "install the current Xcode, then: brew install cmake",
  linux: "if your system's are older: micromamba install -c conda-forge git make cmake=4.4 gxx=16",
};

export interface BuildOptions {
  /** Keeps nothing of an earlier build, which CMake refuses once its folder has moved. */
  fresh?: boolean;
  /** Such as `address,undefined`. That build has a folder of its own, and is loaded only through KEVGATE_ADDON. */
  sanitize?: string;
}

/** Compiles the addon, with no network, and gives its path. The tools' output goes to stderr. */
export function buildAddon({ fresh, sanitize }: BuildOptions = {}): string {
  const missing = ["git", "cmake"].find((tool) => spawnSync(tool, ["--version"]).status !== 0);
  if (missing) throw failure(`${missing} does not run`);
  unpackHeaders();

  const name = sanitize && `sanitize-${sanitize.replaceAll(",", "-")}`;
  const cmakeJs = createRequire(import.meta.url).resolve("cmake-js/bin/cmake-js");
  const options = [
    ...["--directory", NATIVE, "--out", buildFolder(name), "--log-level", "warn"],
    ...["--parallel", String(availableParallelism())],
    ...(sanitize ? [`--CDKEVGATE_SANITIZE=${sanitize}`] : []),
  ];
  const { status } = spawnSync(process.execPath, [cmakeJs, fresh ? "rebuild" : "build", ...options], {
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) throw failure("see the output above");
  return builtFile(name);
}

function failure(reason: string): KevgateError {
  const command = GET_TOOLS[process.platform];
  return new KevgateError(
    `cannot build the native addon: ${reason}. It needs git, CMake 4.4 and a C++23 compiler such as GCC 16${command ? ` (${command})` : ""}`,
  );
}

/** The addon shares the ABI of node-llama-cpp's libraries, so it takes its headers from their source. */
function unpackHeaders(): void {
  const include = buildFolder("include");
  const stamp = join(include, `${llamaRelease}.stamp`);
  if (existsSync(stamp)) return;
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
