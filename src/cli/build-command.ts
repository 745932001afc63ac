import type { Command } from "commander";
import { loadFirst } from "../judge/llama/build-files.js";
import { printResult } from "./output.js";

export function addBuildCommand(program: Command): void {
  program
    .command("build")
    .description(
      "compile the judge's native addon, where no prebuilt one fits; needs git, CMake 4.4 and a C++23 compiler",
    )
    .option("--json", "print one JSON value")
    .action(async ({ json }: { json?: boolean }) => {
      const { buildAddon } = await import("../judge/llama/build.js");
      const path = buildAddon({ fresh: true });
      loadFirst([path]);
      printResult({ json }, { path }, () => `The addon is at ${path}`);
    });
}
