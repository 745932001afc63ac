import type { Command } from "commander";
import { addJudgeFlags, dateFactsOption, type JudgeFlags } from "./judge-flags.js";

export interface AskFlags extends JudgeFlags {
  json?: boolean;
  dateFacts?: boolean;
}

export function addAskCommand(program: Command): void {
  addJudgeFlags(program.command("ask"))
    .description("put a /v1/systemone request to the judge and print the response")
    .argument("<file>", "the request, as JSON")
    .addOption(dateFactsOption())
    .option("--json", "print the response on one line")
    .action(async (file: string, flags: AskFlags) => (await import("./ask.js")).runAsk(file, flags));
}
