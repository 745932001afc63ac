import type { Command } from "commander";
import { positiveInteger } from "./option-values.js";

export interface ScoreFlags {
  baseline?: string[];
  run?: string[];
  k?: number;
  json?: boolean;
}

export function addScoreCommand(program: Command): void {
  program
    .command("score")
    .description("give pass@k and pass^k of benchmark runs, and each run's difference from the first")
    .argument("[files...]", "tau2 results, BFCL score files or episodes with rewards; each file is a run")
    .option("--baseline <files...>", "files that together make the first run")
    .option("--run <files...>", "files that together make one run, such as BFCL's trials and categories")
    .option("--k <n>", "the k to show; tasks with fewer trials are left out", positiveInteger)
    .option("--json", "print one JSON value")
    .action(async (files: string[], flags: ScoreFlags) => {
      const { runScore } = await import("./score.js");
      process.exitCode = await runScore(files, flags);
    });
}
