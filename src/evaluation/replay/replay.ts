import { stat } from "node:fs/promises";
import { pMapIterable } from "p-map";
import { z } from "zod";
import { readShape } from "../../conversation/shape.js";
import { InputError, messageOf } from "../../errors.js";
import { SANDBOX_THREADS } from "../../sandbox/sandbox.js";
import { type Episode, readEpisodes } from "../episode.js";
import type { Placed } from "../placed.js";
import { compare } from "./compare.js";
import { Contestants, type ContestOptions } from "./contestants.js";
import type { EpisodeResult } from "./replayer.js";
import type { Replay, ReplayedEpisode, ReplaySummary } from "./result.js";
import { countErrors, summarize } from "./summary.js";
import { type Outcomes, Tally } from "./tally.js";

/** Enough for the judge's scheduler to fill its passes, and few enough for its cache to hold their conversations. */
const EPISODES_AT_ONCE = 4;

export interface ReplayOptions extends ContestOptions {
  /** Files, or episodes that have been read. */
  episodes: readonly string[] | AsyncIterable<Placed<Episode>>;
  /** Stop after this many episodes. */
  limit?: number;
  /** How many episodes are checked at once: by default 4 with a judge, and without one for each core, up to 4. */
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

async function decide(record: Placed<Episode>, contestants: Contestants): Promise<Placed<Outcomes>> {
  const { first, second, comparesJudges } = contestants;
  if ("problem" in record) return record;
  const { place, value: episode } = record;
  if (episode.logged && comparesJudges)
    throw new InputError(`${place}: a decision log has no conversation for a second judge to read: give episodes`);
  const results: EpisodeResult[] = [];
  for (const replayer of second ? [first, second] : [first]) {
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
  return { place, value: { episode, first: results[0] as EpisodeResult, second: results[1] } };
}

function summaryOf(tally: Tally, typical: Outcomes, { first, second, requests, notes }: Contestants): ReplaySummary {
  const figures = summarize(tally.first);
  const otherSetup = typical.second && second?.setupOf(typical.second);
  return {
    episodes: tally.episodes,
    tasks: tally.tasks.size,
    unreadable: tally.unreadable,
    ...first.setupOf(typical.first),
    ...figures,
    requests,
    comparison: otherSetup && {
      ...otherSetup,
      errors: countErrors(tally.second),
      ...compare(tally.first, tally.second),
    },
    notes: [...tally.notes, ...figures.notes, ...notes],
  };
}

/** Checks every recorded write and hand-off, in one pass over the files. */
export async function replay(options: ReplayOptions): Promise<Replay> {
  const { episodes, limit: _, concurrency: __, keepEpisodes, onRecord, ...contest } = options;
  const { concurrency = options.judge === false ? SANDBOX_THREADS : EPISODES_AT_ONCE } = readShape(
    counts,
    options,
    "options",
  );
  // The slack lets short episodes go on behind a long one, whose turn to be counted comes first.
  const pace = { concurrency, backpressure: concurrency === 1 ? 1 : 16 * concurrency };
  const contestants = new Contestants(contest);
  const tally = new Tally();
  const kept: ReplayedEpisode[] = [];
  try {
    for await (const decided of pMapIterable(recordsOf(options), (record) => decide(record, contestants), pace)) {
      const record = tally.add(decided);
      if (keepEpisodes && "value" in record && record.value.decisions.length > 0) kept.push(record.value);
      onRecord?.(record);
    }
  } finally {
    await contestants.close();
  }
  const { typical, firstProblem = Array.isArray(episodes) ? episodes.join(", ") : "the input" } = tally;
  if (!typical) throw new InputError(`found no episode in ${firstProblem}`);
  return { summary: summaryOf(tally, typical, contestants), bundle: typical.first.context.bundle, episodes: kept };
}
