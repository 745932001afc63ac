import { parsePolicy } from "../../bundle/policy.js";
import type { Episode } from "../episode.js";
import type { Placed } from "../placed.js";
import type { EpisodeResult } from "./replayer.js";
import type { ReplayedEpisode } from "./result.js";
import { type Row, rowOf } from "./rows.js";

const OTHER_POLICY_NOTE = "Some episodes were recorded under another policy text than the bundle's.";

/** What the gate makes of an episode, and what the one that it is compared with does. */
export interface Outcomes {
  episode: Episode;
  first: EpisodeResult;
  second: EpisodeResult | undefined;
}

/** What is kept of the records as they stream by. */
export class Tally {
  episodes = 0;
  unreadable = 0;
  firstProblem: string | undefined;
  readonly tasks = new Set<string>();
  readonly notes = new Set<string>();
  readonly first: Row[] = [];
  readonly second: Row[] = [];
  /** One episode's outcomes, which tell what was checked with: a checked one's rather than a logged one's. */
  typical: Outcomes | undefined;

  add(record: Placed<Outcomes>): Placed<ReplayedEpisode> {
    if ("problem" in record) {
      this.unreadable++;
      this.firstProblem ??= `${record.place}: ${record.problem}`;
      return record;
    }
    const { place, value: outcomes } = record;
    const { episode, first, second } = outcomes;
    const { id, taskId, solved, messages, policy, logged } = episode;
    const where = { episode: this.episodes++, place, task: taskId ?? place };
    this.tasks.add(where.task);
    if (!this.typical || !logged) this.typical = outcomes;

    const decisions = first.decisions.map((decision) => ({ ...where, ...decision }));
    for (const decision of decisions) this.first.push(rowOf(decision));
    for (const decision of second?.decisions ?? []) this.second.push(rowOf({ ...where, ...decision }));

    for (const note of first.notes) this.notes.add(note);
    for (const note of second?.notes ?? []) if (!this.notes.has(note)) this.notes.add(`Second gate: ${note}`);
    const cited = first.context.bundle?.policy?.sha256;
    if (policy && cited && parsePolicy(policy).sha256 !== cited) this.notes.add(OTHER_POLICY_NOTE);
    return { place, value: { place, id, taskId, solved, messages, decisions } };
  }
}
