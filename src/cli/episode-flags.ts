import type { Command } from "commander";
import type { GateFlags } from "./gate-flags.js";
import { positiveInteger } from "./option-values.js";

/** What `replay` and `calibrate` share. */
export interface EpisodeFlags extends GateFlags {
  limit?: number;
  concurrency?: number;
  /** False with `--no-answers`. */
  answers?: string | false;
  forgetAnswers?: boolean;
}

export function addEpisodeFlags(command: Command): Command {
  return command
    .argument("<files...>", "recorded episodes as JSON Lines or JSON, gzipped or not")
    .option("--limit <n>", "stop after this many episodes", positiveInteger)
    .option(
      "--concurrency <n>",
      "episodes to check at once (default: 4, or without a judge at most the cores)",
      positiveInteger,
    )
    .option("--answers <dir>", "where the judge's answers are stored (default: in the cache folder)")
    .option("--no-answers", "neither use nor keep stored answers")
    .option("--forget-answers", "delete the judge's stored answers first");
}
