import { type Command, Option } from "commander";
import type { Control, OptionalCheck } from "../gate/options.js";
import { addJudgeFlags, type JudgeFlags } from "./judge-flags.js";
import { listOf, positiveInteger, probability } from "./option-values.js";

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
  judgeTimeoutMs?: number;
  json?: boolean;
}

/** The gate checks the values. */
function control(text: string): unknown {
  const [name, share, seed = 0] = text.split(":");
  return name === "random" ? { random: Number(share || Number.NaN), seed: Number(seed) } : text;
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
    .option("--judge-timeout-ms <n>", "a deadline for each of the gate's requests to the judge", positiveInteger)
    .option("--json", "print one JSON value");
}
