import { stat } from "node:fs/promises";
import { pMapIterable } from "p-map";
import { z } from "zod";
import { parsePolicy } from "../../bundle/policy.js";
import { readShape } from "../../conversation/shape.js";
import { InputError, messageOf } from "../../errors.js";
import { type Episode, readEpisodes } from "../episode.js";
import type { Placed } from "../records.js";
import { compare } from "./compare.js";
import { Contestants, type ContestOptions } from "./contestants.js";
import type { EpisodeResult, Replayer } from "./replayer.js";
import type { Replay, ReplayedEpisode } from "./result.js";
import { type Row, rowOf } from "./rows.js";
import { countErrors, summarize } from "./summary.js";

/** Enough for the judge's scheduler to fill its passes, and few enough for its cache to hold their conversations. */
const EPISODES_AT_ONCE = 4;
const OTHER_POLICY_NOTE = "Some episodes were recorded under another policy text than the bundle's.";

export interface ReplayOptions extends ContestOptions {
  /** Files, or episodes that have been read. */
  episodes: readonly string[] | AsyncIterable<Placed<Episode>>;
  /** Stop after this many episodes. */
  limit?: number;
  /** How many episodes are checked at once: by default 4 with a judge, and 1 without. */
  concurrency?: number;
  /** Holds each conversation and verdict until the end, for a report. */
  keepEpisodes?: boolean;
  /** Hears of each record in the files' order, once it is done. */
  onRecord?(record: Placed<ReplayedEpisode>): void;
}

const counts = z.object({ limit: z.int().positive(), concurrency: z.int().positive().max(256) }).partial();

async function* recordsOf({ episodes, limit }: ReplayOptions): AsyncGenerator<Placed<Episode>> {
  // A misspelt last file should not come to light an hour in.
  for (const file of Symbol.asyncIterator in episodes ? [] : episodes) {
    await stat(file).catch((cause) => {
      throw new InputError(`cannot read ${file}: ${messageOf(cause)}`, { cause });
    });
  }
  let count = 0;
  for await (const record of Symbol.asyncIterator in episodes ? episodes : readEpisodes(episodes)) {
    yield record;
    if ("value" in record && ++count === limit) return;
  }
}

type Decided = { episode: Episode; results: EpisodeResult[] };

async function decide(record: Placed<Episode>, replayers: readonly Replayer[]): Promise<Placed<Decided>> {
  if ("problem" in record) return record;
  const { place, value: episode } = record;
  const results: EpisodeResult[] = [];
  for (const replayer of replayers) {
    const gate = await replayer.gateFor(episode);
    try {
      results.push(await replayer.decide(episode, gate));
    } catch (error) {
      // An episode's own tool definitions are first put to use here.
      if (error instanceof InputError) return { place, problem: error.message };
      throw error;
    }
    if (replayer.judge?.openFailure) throw replayer.judge.openFailure;
  }
  return { place, value: { episode, results } };
}

/** Checks every recorded write and hand-off, in one pass over the files. */
export async function replay(options: ReplayOptions): Promise<Replay> {
  const { episodes: source, limit: _, concurrency: __, keepEpisodes, onRecord, ...contest } = options;
  const { concurrency = options.judge === false ? 1 : EPISODES_AT_ONCE } = readShape(counts, options, "options");
  const contestants = new Contestants(contest);
  const rows: Row[][] = contestants.replayers.map(() => []);
  const kept: ReplayedEpisode[] = [];
  const tasks = new Set<string>();
  const notes = new Set<string>();
  let [episodes, unreadable] = [0, 0];
  let firstProblem: string | undefined;
  let last: EpisodeResult[] | undefined;
  try {
    // The slack lets short episodes go on behind a long one, whose turn to be counted comes first.
    const pace = { concurrency, backpressure: concurrency === 1 ? 1 : 4 * concurrency };
    for await (const record of pMapIterable(recordsOf(options), (each) => decide(each, contestants.replayers), pace)) {
      if ("problem" in record) {
        unreadable++;
        firstProblem ??= `${record.place}: ${record.problem}`;
        onRecord?.(record);
        continue;
      }
      const { place } = record;
      const { episode, results } = record.value;
      const { id, taskId, solved, messages, policy } = episode;
      const where = { episode: episodes++, place, task: taskId ?? place };
      const placed = results.map(({ decisions }) => decisions.map((decision) => ({ ...where, ...decision })));
      for (const [gate, decisions] of placed.entries()) rows[gate]?.push(...decisions.map(rowOf));
      for (const note of results.flatMap((result) => result.notes)) notes.add(note);
      const cited = results[0]?.context.bundle?.policy?.sha256;
      if (policy && cited && parsePolicy(policy).sha256 !== cited) notes.add(OTHER_POLICY_NOTE);
      tasks.add(where.task);
      if (!last || !episode.logged) last = results;
      const value = { place, id, taskId, solved, messages, decisions: placed[0] ?? [] };
      if (keepEpisodes && value.decisions.length > 0) kept.push(value);
      onRecord?.({ place, value });
    }
  } finally {
    await contestants.close();
  }
  if (!last)
    throw new InputError(
      `found no episode in ${firstProblem ?? (Array.isArray(source) ? source.join(", ") : "the input")}`,
    );

  const [first = [], second] = rows;
  const [setup, otherSetup] = contestants.setupsOf(last);
  const figures = summarize(first);
  const comparison = second && otherSetup && { ...otherSetup, errors: countErrors(second), ...compare(first, second) };
  const summary = {
    episodes,
    tasks: tasks.size,
    unreadable,
    ...(setup as NonNullable<typeof setup>),
    ...figures,
    requests: contestants.requests,
    ...(comparison && { comparison }),
    notes: [...notes, ...figures.notes, ...contestants.notes],
  };
  return { summary, bundle: last[0]?.context.bundle, episodes: kept };
}
