import { InputError } from "../errors.js";
import type { ReplayedGateOptions } from "../evaluation/replay/contestants.js";
import { checkLimits } from "../evaluation/replay/limits.js";
import { replay } from "../evaluation/replay/replay.js";
import type { ReplaySummary } from "../evaluation/replay/result.js";
import { EXIT } from "./exit-status.js";
import { filesNamedIn } from "./open-gate.js";
import { printResult } from "./output.js";
import { prepareOutput, requireNoInput } from "./output-file.js";
import type { ReplayFlags } from "./replay-command.js";
import { withProgress } from "./replay-progress.js";
import { formatReplay } from "./replay-text.js";

function otherJudgeOf(flags: ReplayFlags): ReplayedGateOptions["judge"] {
  const { againstModel, againstJudgeUrl: url, againstJudgeApi: api, againstJudgeModel: model, contextTokens } = flags;
  // The first server's key must never reach the second.
  if (url !== undefined)
    return { url, api, model, apiKey: process.env.KEVGATE_AGAINST_KEY || undefined, contextTokens };
  if (api ?? model) throw new InputError("--against-judge-api and --against-judge-model need --against-judge-url");
  return againstModel === undefined ? undefined : { model: againstModel, contextTokens };
}

function otherGateOf(flags: ReplayFlags): ReplayedGateOptions | undefined {
  const { againstBundle: bundle, againstPolicy: policy, againstThreshold: threshold } = flags;
  const given = Object.entries({ bundle, policy, threshold, judge: otherJudgeOf(flags) });
  const differences = given.filter(([, value]) => value !== undefined);
  return differences.length > 0 ? Object.fromEntries(differences) : undefined;
}

/** The status of a run whose figures leave something out, and undefined for one whose figures are whole. */
export function statusOfGaps({ unreadable, errors }: Pick<ReplaySummary, "unreadable" | "errors">): number | undefined {
  if (unreadable > 0) return EXIT.badInput;
  return errors > 0 ? EXIT.couldNotCheck : undefined;
}

export async function runReplay(files: string[], flags: ReplayFlags): Promise<number> {
  const { report } = flags;
  const against = otherGateOf(flags);
  if (flags.minAgreement !== undefined && !against)
    throw new InputError("--min-agreement needs a second gate: give one of the --against options");
  if (report !== undefined) await prepareOutput(report, [...files, ...filesNamedIn(flags), flags.log]);
  const result = await withProgress(files, flags, (options) =>
    replay({ ...options, against, keepEpisodes: report !== undefined }),
  );
  const { summary } = result;
  const limits = checkLimits(summary, flags);
  printResult(flags, { ...summary, limits }, () => formatReplay(summary, limits, flags));
  if (report !== undefined) {
    // The log may not have existed before, and then its other names did not show.
    await requireNoInput(report, [flags.log]);
    const { writeReport } = await import("../evaluation/report/report.js");
    await writeReport(report, result);
    console.error(`Report: ${report}`);
  }
  const has = (outcome: string): boolean => limits.some((limit) => limit.outcome === outcome);
  const gaps = statusOfGaps({ ...summary, errors: summary.errors + (summary.comparison?.errors ?? 0) });
  return gaps ?? (has("broken") ? EXIT.flagged : has("unknown") ? EXIT.couldNotCheck : EXIT.done);
}
