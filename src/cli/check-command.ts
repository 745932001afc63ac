import type { Command } from "commander";
import { type GateFlags, gateCommand } from "./gate-flags.js";

export function addCheckCommand(program: Command): void {
  gateCommand(program, "check")
    .description("check the last message of a conversation")
    .argument("<file>", "OpenAI chat messages: a JSON list, an object with `messages`, or JSON Lines")
    .action(async (file: string, flags: GateFlags) => {
      const { runCheck } = await import("./check.js");
      process.exitCode = await runCheck(file, flags);
    });
}
