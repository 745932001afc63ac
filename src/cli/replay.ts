import { stat } from "node:fs/promises";
import { SingleBar } from "cli-progress";
import { type Moment, readNow } from "../conversation/time.js";
import { InputError, messageOf } from "../errors.js";
import { readEpisodes } from "../evaluation/episode.js";
import type { Placed } from "../evaluation/records.js";
import { LABELS, type ReplayedCall, type ReplayReport, replay } from "../evaluation/replay.js";
import { printable } from "../gate/format.js";
import { EXIT } from "./exit-status.js";
import type { GateFlags } from "./gate-commands.js";
import { withGate } from "./open-gate.js";

const CLOCK_NOTE = "Episodes without a time were checked against today's clock. Give theirs with --now.";

/** Reads the files once beforehand, for the progress bar and so that no model is loaded for nothing. */
async function countEpisodes(files: readonly string[], limit: number | undefined): Promise<number> {
  for (const file of files) {
    const stats = await stat(file).catch((cause) => {
      throw new InputError(`cannot read ${file}: ${messageOf(cause)}`, { cause });
    });
    // A pipe can be read only once.
    if (stats.isFIFO() || stats.isSocket() || stats.isCharacterDevice()) return limit ?? 0;
  }
  let count = 0;
  let firstProblem: string | undefined;
  for await (const record of readEpisodes(files)) {
    if ("problem" in record) firstProblem ??= `${record.place}: ${record.problem}`;
    else if (++count === limit) break;
  }
  if (count === 0) throw new InputError(`found no episode in ${firstProblem ?? files.join(", ")}`);
  return count;
}

function problemsOf(record: Placed<ReplayedCall[]>): string[] {
  if ("problem" in record) return [`${record.place}: ${record.problem}`];
  return record.value.flatMap(({ message, findings }) =>
    findings
      .filter(({ source }) => source === "error")
      .map(({ text }) => `${record.place}: messages[${message}]: ${text}`),
  );
}

function formatReport(report: ReplayReport): string {
  const row = (name: string, cells: readonly string[]): string =>
    name.padEnd(10) + cells.map((cell) => cell.padStart(14)).join("");
  const counts = (kind: "writes" | "handoffs"): string[] =>
    LABELS.map((label) => `${report[kind][label].flagged} of ${report[kind][label].total}`);
  return [
    row("Flagged", LABELS),
    row("writes", counts("writes")),
    row("hand-offs", counts("handoffs")),
    `Episodes: ${report.episodes}. Unreadable records: ${report.unreadable}. Could not check: ${report.errors}.`,
    ...report.notes.map((note) => printable(`Note: ${note}`)),
  ].join("\n");
}

export async function runReplay(files: string[], flags: GateFlags & { limit?: number }): Promise<number> {
  const total = await countEpisodes(files, flags.limit);
  let usedClock = false;
  const report = await withGate(flags, async (gate, settingOf) => {
    const defaultNow = (): Moment => {
      usedClock ||= gate.bundle?.policyNow === undefined;
      return readNow(gate.bundle?.policyNow);
    };
    const format = total > 0 ? "{bar} {value}/{total} episodes, {eta_formatted} left" : "{value} episodes";
    const bar = new SingleBar({ format, noTTYOutput: true, notTTYSchedule: 10_000, linewrap: true });
    const onRecord = (record: Placed<ReplayedCall[]>): void => {
      // On a terminal, a problem takes the place of the bar, which is then drawn again below it.
      for (const problem of problemsOf(record))
        console.error((process.stderr.isTTY ? "\r\x1b[K" : "") + printable(problem));
      if ("value" in record) bar.increment();
    };
    bar.start(total, 0);
    const options = { limit: flags.limit, onRecord };
    return replay(gate, readEpisodes(files), {
      ...options,
      settingOf: (episode) => settingOf(episode, defaultNow),
    }).finally(() => bar.stop());
  });
  if (usedClock) report.notes.push(CLOCK_NOTE);
  console.log(flags.json ? JSON.stringify(report, null, 2) : formatReport(report));
  if (report.unreadable > 0 || report.episodes === 0) return EXIT.badInput;
  return report.errors > 0 ? EXIT.couldNotCheck : EXIT.done;
}
