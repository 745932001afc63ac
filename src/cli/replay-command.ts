import { type Command, Option } from "commander";
import type { Limits } from "../evaluation/replay/limits.js";
import { addEpisodeFlags, type EpisodeFlags } from "./episode-flags.js";
import { gateCommand } from "./gate-flags.js";
import type { JudgeFlags } from "./judge-flags.js";
import { probability, share } from "./option-values.js";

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
