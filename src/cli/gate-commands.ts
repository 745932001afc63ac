import { type Command, InvalidArgumentError, Option } from "commander";
import type { Control, OptionalCheck } from "../gate/options.js";
import { addJudgeFlags, type JudgeFlags } from "./judge-flags.js";
import { listOf } from "./option-values.js";

export interface GateFlags extends JudgeFlags {
  bundle?: string;
  bundleSha256?: string;
  policy?: string;
  tools?: string;
  now?: string;
  preset?: "paper";
  roles?: string;
  disable?: OptionalCheck[];
  control?: Control;
  log?: string;
  threshold?: number;
  /** False with `--no-calibration`. */
  calibration?: boolean;
  /** False with `--no-judge`. */
  judge: boolean;
  skipJudgeWhenFlagged?: boolean;
  json?: boolean;
}

/** The gate checks the values. */
function control(text: string): unknown {
  const [name, share, seed = 0] = text.split(":");
  return name === "random" ? { random: Number(share || Number.NaN), seed: Number(seed) } : text;
}

export function probability(text: string): number {
  if (/^(0|0?\.\d+|\d(\.\d+)?e-0*[1-9]\d*)$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a probability below 1, such as 0.05.");
}

export const pinOption = (): Option =>
  new Option("--bundle-sha256 <hash>", "refuse a bundle with any other hash than this one, from `kevgate hash`");

export function gateCommand(program: Command, name: string): Command {
  return addJudgeFlags(program.command(name))
    .option("--bundle <dir>", "the bundle's folder; without one, the checks that need no policy apply")
    .addOption(pinOption())
    .option("--policy <file>", "the policy, when the bundle does not hold it")
    .option("--tools <file>", "the agent's tool definitions, to check arguments against")
    .option("--now <iso>", "the time of the conversation, such as 2026-03-01T09:30:00-05:00")
    .addOption(new Option("--preset <name>", "behave as the JevAct paper does").choices(["paper"]))
    .addOption(new Option("--no-judge", "check with code only").conflicts(["model", "judgeUrl"]))
    .option("--threshold <p>", "a question fails when its good answer has at most this (default: 0.05)", probability)
    .option("--no-calibration", "do not apply the bundle's calibration for the judge")
    .option("--roles <file>", "JSON with lists of tools under read, write and handoff, for tools that no bundle lists")
    .option("--disable <list>", "checks to leave out, separated by commas", listOf(String))
    .option("--control <name>", "for experiments: code-only, judge-only, flag-once, or random:SHARE:SEED", control)
    .option("--log <file>", "add a record of each check to this JSON Lines file")
    .option("--skip-judge-when-flagged", "do not ask the judge about a call that code has flagged")
    .option("--json", "print one JSON value");
}

/** Each command's code is imported when it runs, so that `--help` and the other commands start quickly. */
export function addGateCommands(program: Command): void {
  gateCommand(program, "check")
    .description("check the last message of a conversation")
    .argument("<file>", "OpenAI chat messages: a JSON list, an object with `messages`, or JSON Lines")
    .action(async (file: string, flags: GateFlags) => {
      const { runCheck } = await import("./check.js");
      process.exitCode = await runCheck(file, flags);
    });

  program
    .command("hash")
    .description("load a bundle and print its hash, for --bundle-sha256")
    .argument("<dir>", "the bundle's folder")
    .option("--json", "print one JSON value")
    .action(async (bundle: string, { json }: Pick<GateFlags, "json">) => {
      const { withGate } = await import("./open-gate.js");
      const sha256 = await withGate({ bundle, judge: false }, async (gate) => gate.bundle?.hash);
      console.log(json ? JSON.stringify({ sha256 }) : sha256);
    });
}
