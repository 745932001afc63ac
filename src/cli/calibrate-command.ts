import type { Command } from "commander";
import { addEpisodeFlags, type EpisodeFlags } from "./episode-flags.js";
import { gateCommand } from "./gate-flags.js";
import { share } from "./option-values.js";

export interface CalibrateFlags extends EpisodeFlags {
  falseFlagRate?: number;
  dryRun?: boolean;
}

export function addCalibrateCommand(program: Command): void {
  addEpisodeFlags(gateCommand(program, "calibrate"))
    .description("drop the questions and steps that one judge misreads, and choose its threshold")
    .option("--false-flag-rate <share>", "the share of right writes that the judge may flag (default: 2%)", share)
    .option("--dry-run", "show the result, and store nothing")
    .action(async (files: string[], flags: CalibrateFlags) => {
      const { runCalibrate } = await import("./calibrate.js");
      process.exitCode = await runCalibrate(files, flags);
    });
}
