import type { Moment } from "../conversation/time.js";
import type { Tools } from "../conversation/tools.js";
import { InputError } from "../errors.js";
import type { DecisionGate } from "../gate/gate.js";
import type { Finding } from "../gate/verdict.js";
import type { Episode } from "./episode.js";
import type { Placed } from "./records.js";

export const LABELS = ["right", "wrong", "rejected", "unlabelled"] as const;
export type Label = (typeof LABELS)[number];
export type Counts = Record<Label, { total: number; flagged: number }>;

export interface ReplayedCall {
  kind: "writes" | "handoffs";
  label: Label;
  /** The index of its message. */
  message: number;
  findings: Finding[];
}

export interface ReplayReport {
  episodes: number;
  /** Records that could not be read. */
  unreadable: number;
  /** Proposals with a write that the gate could not check. */
  errors: number;
  writes: Counts;
  handoffs: Counts;
  notes: string[];
}

export interface ReplayOptions {
  /** The time and the tools for an episode. */
  settingOf(episode: Episode): { now: Moment; tools: Tools | undefined };
  /** Stop after this many episodes. */
  limit?: number | undefined;
  /** Hears of each record once it is done. */
  onRecord?(record: Placed<ReplayedCall[]>): void;
}

/** Checks each recorded write and hand-off call against the history as it then stood. */
async function replayEpisode(
  gate: DecisionGate,
  episode: Episode,
  options: ReplayOptions,
  notes: Set<string>,
): Promise<ReplayedCall[]> {
  const { messages, labels } = episode;
  const setting = options.settingOf(episode);
  const rejected = new Set(messages.map((message) => message.role === "tool" && message.isError && message.call));
  const replayed: ReplayedCall[] = [];
  for (const [place, proposal] of messages.entries()) {
    if (proposal.role !== "agent") continue;
    const before = { history: messages.slice(0, place), ...setting };
    const roles = proposal.calls.map(({ name }) => gate.roleOf(name, before));
    if (roles.every((role) => role === "read")) continue;
    const verdict = await gate.checkRead(proposal, before);
    for (const note of verdict.notes) notes.add(note);
    for (const [index, call] of proposal.calls.entries()) {
      const checked = verdict.calls.find((write) => write.index === index);
      if (roles[index] === "read") continue;
      const label = labels.get(call.id) ?? (rejected.has(call) ? "rejected" : "unlabelled");
      replayed.push({
        kind: roles[index] === "write" ? "writes" : "handoffs",
        label,
        message: place,
        findings: checked?.findings ?? [],
      });
    }
  }
  return replayed;
}

function noCounts(): Counts {
  return Object.fromEntries(LABELS.map((label) => [label, { total: 0, flagged: 0 }])) as Counts;
}

function count(report: ReplayReport, calls: readonly ReplayedCall[]): void {
  report.episodes++;
  for (const { kind, label, findings } of calls) {
    report[kind][label].total++;
    if (findings.length > 0) report[kind][label].flagged++;
  }
  const unchecked = calls.filter(({ findings }) => findings.some(({ source }) => source === "error"));
  report.errors += new Set(unchecked.map(({ message }) => message)).size;
}

export async function replay(
  gate: DecisionGate,
  episodes: AsyncIterable<Placed<Episode>>,
  options: ReplayOptions,
): Promise<ReplayReport> {
  const report = { episodes: 0, unreadable: 0, errors: 0, writes: noCounts(), handoffs: noCounts(), notes: [] };
  const notes = new Set<string>();
  const run = async ({ place, value }: { place: string; value: Episode }): Promise<Placed<ReplayedCall[]>> => {
    try {
      return { place, value: await replayEpisode(gate, value, options, notes) };
    } catch (error) {
      // An episode's own tool definitions are first put to use here.
      if (error instanceof InputError) return { place, problem: error.message };
      throw error;
    }
  };
  for await (const episode of episodes) {
    const record = "value" in episode ? await run(episode) : episode;
    if ("value" in record) count(report, record.value);
    else report.unreadable++;
    options.onRecord?.(record);
    if (report.episodes === options.limit) break;
  }
  return { ...report, notes: [...notes] };
}
