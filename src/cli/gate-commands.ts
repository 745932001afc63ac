import { type Command, Option } from "commander";
import { positiveInteger } from "./option-values.js";

export interface GateFlags {
  bundle: string;
  policy?: string;
  tools?: string;
  now?: string;
  preset?: "paper";
  model?: string;
  /** False with `--no-judge`. */
  judge: boolean;
  skipJudgeWhenFlagged?: boolean;
  json?: boolean;
}

function gateCommand(program: Command, name: string): Command {
  return program
    .command(name)
    .requiredOption("--bundle <dir>", "the bundle's folder")
    .option("--policy <file>", "the policy, when the bundle does not hold it")
    .option("--tools <file>", "the agent's tool definitions, to check arguments against")
    .option("--now <iso>", "the time of the conversation, such as 2026-03-01T09:30:00-05:00")
    .addOption(new Option("--preset <name>", "behave as the JevAct paper does").choices(["paper"]))
    .addOption(new Option("--model <id|file>", "the judge: a catalogue id or a GGUF file").conflicts("judge"))
    .option("--no-judge", "check with code only")
    .option("--skip-judge-when-flagged", "do not ask the judge about a call that code has flagged")
    .option("--json", "print one JSON value");
}

/** Each command's code is imported when it runs, so that `--help` and the other commands start quickly. */
export function addGateCommands(program: Command): void {
  gateCommand(program, "check")
    .description("check the last message of a conversation")
    .argument("<file>", "a JSON list of OpenAI chat messages, or an object with `messages`")
    .action(async (file: string, flags: GateFlags) => {
      const { runCheck } = await import("./check.js");
      process.exitCode = await runCheck(file, flags);
    });
  gateCommand(program, "replay")
    .description("check every write of recorded episodes, and count the flags")
    .argument("<files...>", "episodes as JSON Lines or JSON, gzipped or not")
    .option("--limit <n>", "stop after this many episodes", positiveInteger)
    .action(async (files: string[], flags: GateFlags & { limit?: number }) => {
      const { runReplay } = await import("./replay.js");
      process.exitCode = await runReplay(files, flags);
    });
}
