import { type Command, InvalidArgumentError, Option } from "commander";
import type { Limits } from "../evaluation/replay/limits.js";
import { type GateFlags, gateCommand, probability } from "./gate-commands.js";
import type { JudgeFlags } from "./judge-flags.js";
import { positiveInteger } from "./option-values.js";

/** What `replay` and `calibrate` share. */
export interface EpisodeFlags extends GateFlags {
  limit?: number;
  concurrency?: number;
  /** False with `--no-answers`. */
  answers?: string | false;
  forgetAnswers?: boolean;
}

export interface ReplayFlags extends EpisodeFlags, Limits {
  report?: string;
  details?: boolean;
  againstBundle?: string;
  againstPolicy?: string;
  againstThreshold?: number;
  againstModel?: string;
  againstJudgeUrl?: string;
  againstJudgeApi?: JudgeFlags["judgeApi"];
  againstJudgeModel?: string;
}

/** A bare 1 could mean all or one in a hundred, so from there on the sign is needed. */
export function share(text: string): number {
  const [, digits, percent] = /^\s*(\d*\.?\d+)\s*(%?)\s*$/.exec(text) ?? [];
  const value = Number(percent ? `${digits}e-2` : digits);
  if (percent ? value <= 1 : value < 1) return value;
  throw new InvalidArgumentError("Expected a percentage such as 5%, or a fraction below 1 such as 0.05.");
}

export function addEpisodeFlags(command: Command): Command {
  return command
    .argument("<files...>", "recorded episodes as JSON Lines or JSON, gzipped or not")
    .option("--limit <n>", "stop after this many episodes", positiveInteger)
    .option("--concurrency <n>", "episodes to check at once (default: 4 with a judge, else 1)", positiveInteger)
    .option("--answers <dir>", "where the judge's answers are stored (default: in the cache folder)")
    .option("--no-answers", "neither use nor keep stored answers")
    .option("--forget-answers", "delete the judge's stored answers first");
}

export function addReplayCommand(program: Command): void {
  addEpisodeFlags(gateCommand(program, "replay"))
    .description("show what the gate would have done on recorded episodes")
    .option("--report <file>", "also write the results as one HTML page")
    .option("--details", "print every row, each with its interval, and list the missed writes")
    .optionsGroup("Compare with a second gate, which is like the first but for these:")
    .option("--against-bundle <dir>", "its bundle")
    .option("--against-policy <file>", "that bundle's policy")
    .option("--against-threshold <p>", "its threshold", probability)
    .option("--against-model <id|file>", "its judge: a catalogue id or a GGUF file")
    .addOption(
      new Option("--against-judge-url <url>", "its judge: a server, whose key is in KEVGATE_AGAINST_KEY").conflicts(
        "againstModel",
      ),
    )
    .addOption(new Option("--against-judge-api <api>", "what that server speaks").choices(["systemone", "chat"]))
    .option("--against-judge-model <name>", "the model to ask that server for")
    .optionsGroup("Limits, such as 5% or 0.05, which set the exit status:")
    .option("--min-caught <share>", "of the wrong writes, flagged", share)
    .option("--max-false-flags <share>", "of the right writes, flagged", share)
    .option("--min-preempted <share>", "of the writes that their tool rejected, flagged", share)
    .option("--max-flagged <share>", "of all writes, flagged", share)
    .option("--min-agreement <share>", "of all decisions, the same as the second gate's", share)
    .action(async (files: string[], flags: ReplayFlags) => {
      const { runReplay } = await import("./replay.js");
      process.exitCode = await runReplay(files, flags);
    });
}
