import type { Command } from "commander";

export function addInitCommand(program: Command): void {
  program
    .command("init")
    .description("start a project with a policy, its bundle and a gated agent; no file is ever overwritten")
    .argument("[dir]", "its folder", ".")
    .option("--json", "print one JSON value")
    .action(async (dir: string, flags: { json?: boolean }) => (await import("./init.js")).runInit(dir, flags));
}
