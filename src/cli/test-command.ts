import type { Command } from "commander";
import { pinOption } from "./gate-flags.js";
import { noJudge } from "./judge-flags.js";

export interface TestFlags {
  bundle: string;
  bundleSha256?: string;
  policy?: string;
  tools?: string;
  now?: string;
  coverage?: boolean;
  json?: boolean;
}

export function addTestCommand(program: Command): void {
  program
    .command("test")
    .description("run a bundle's cases and your own, with no model")
    .argument("[files...]", "case files besides those in the bundle's cases/")
    .requiredOption("--bundle <dir>", "the bundle's folder")
    .addOption(pinOption())
    .option("--policy <file>", "the policy, when the bundle does not hold it")
    .option("--tools <file>", "the agent's tool definitions, to check the bundle against")
    .option("--now <iso>", "the time for cases that give none")
    .option("--coverage", "list the policy's clauses that nothing enforces")
    .addOption(noJudge())
    .option("--json", "print one JSON value")
    .action(async (files: string[], flags: TestFlags) => {
      const { runTest } = await import("./test.js");
      process.exitCode = await runTest(files, flags);
    });
}
