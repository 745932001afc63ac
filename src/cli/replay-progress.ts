import { SingleBar } from "cli-progress";
import type { Placed } from "../evaluation/placed.js";
import type { ReplayOptions } from "../evaluation/replay/replay.js";
import type { ReplayedEpisode } from "../evaluation/replay/result.js";
import { printable } from "../text.js";
import type { EpisodeFlags } from "./episode-flags.js";
import { announce } from "./judge.js";
import { gateOptionsOf } from "./open-gate.js";

function problemsOf(record: Placed<ReplayedEpisode>): string[] {
  if ("problem" in record) return [`${record.place}: ${record.problem}`];
  return record.value.decisions.flatMap(({ message, verdict }) =>
    verdict.findings
      .filter(({ source }) => source === "error")
      .map(({ text }) => `${record.place}: ${message === undefined ? "" : `messages[${message}]: `}${text}`),
  );
}

/** Runs `work` with the replay that the flags describe, and shows its progress and problems on stderr. */
export async function withProgress<T>(
  files: readonly string[],
  flags: EpisodeFlags,
  work: (options: ReplayOptions) => Promise<T>,
): Promise<T> {
  const { now, limit, concurrency, answers, forgetAnswers } = flags;
  const gate = await gateOptionsOf(flags, files);
  // The files are read once, so their total is not known.
  const format = `{value}${limit ? "/{total}" : ""} episodes in {duration_formatted}`;
  const bar = new SingleBar({ format, noTTYOutput: true, notTTYSchedule: 10_000, linewrap: true });
  // On a terminal, a line takes the place of the count, which is then drawn again below it.
  const clearLine = (): unknown => bar.isActive && process.stderr.isTTY && process.stderr.write("\r\x1b[K");
  const onRecord = (record: Placed<ReplayedEpisode>): void => {
    for (const problem of problemsOf(record)) {
      clearLine();
      console.error(printable(problem));
    }
    if ("problem" in record) return;
    if (bar.isActive) bar.increment();
    else bar.start(limit ?? Number.MAX_SAFE_INTEGER, 1);
  };
  const onJudge: ReplayOptions["onJudge"] = (judge) => {
    clearLine();
    announce(judge);
  };
  const options = { ...gate, episodes: files, now, limit, concurrency, answers, forgetAnswers, onRecord, onJudge };
  return work(options).finally(() => bar.stop());
}
