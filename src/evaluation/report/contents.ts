// Turns a replay into what the report's file holds.

import type { Message } from "../../conversation/message.js";
import { shorten } from "../../text.js";
import type { DecisionPlace, Replay, ReplayedDecision } from "../replay/result.js";
import { isUnchecked, placeOf, proposalOf } from "../replay/rows.js";
import { EPISODES_PER_BLOCK, type Overview, type PackedEpisode, type Row, type Stop, type Turn } from "./data.js";
import { judgeStatement } from "./judge-statement.js";
import { policyViewOf } from "./policy-view.js";
import { decisionAt, sweep } from "./sweep.js";

const PREVIEW_LENGTH = 100;

const keyOf = (place: DecisionPlace): string => `${proposalOf(place)} ${place.index}`;

export function overviewOf(replay: Replay): Overview {
  const { summary, bundle, episodes } = replay;
  const { comparison } = summary;
  const { stops, ownStop, rulings } = sweep(
    replay,
    episodes.flatMap(({ decisions }) => decisions),
  );
  const differences = new Map(comparison?.differences.map((difference) => [keyOf(difference), difference]));
  const rows: Row[] = [];
  for (const [episode, { messages, decisions }] of episodes.entries()) {
    for (const decision of decisions) {
      const { call, message = -1 } = decision;
      rows.push({
        ...placeOf(decision),
        episode,
        number: rows.length + 1,
        preview: shorten(call?.arguments ?? messages[message]?.text ?? "", PREVIEW_LENGTH),
        isChecked: !isUnchecked(decision) && !decision.isUnanswered,
        rulings: rulings[rows.length] ?? [],
        second: differences.get(keyOf(decision))?.second,
      });
      differences.delete(keyOf(decision));
    }
  }
  return {
    summary: {
      ...summary,
      missed: [],
      comparison: comparison && { ...comparison, differences: [...differences.values()] },
    },
    judge: judgeStatement(summary),
    secondJudge: comparison && judgeStatement(comparison).statement,
    stops,
    ownStop,
    rows,
    policy: bundle && policyViewOf(bundle),
  };
}

function turnOf(message: Message): Turn {
  if (message.role !== "tool") return message;
  const { call, ...result } = message;
  return { ...result, tool: call?.name };
}

/** Each conversation once, with all of its decisions. */
export function* blocksOf({ summary, bundle, episodes }: Replay, stops: readonly Stop[]): Generator<PackedEpisode[]> {
  const loosest = stops.at(-1)?.threshold ?? summary.threshold;
  let number = 0;
  const detailOf = (decision: ReplayedDecision) => ({
    number: ++number,
    arguments: decision.call?.arguments,
    verdict: decisionAt(decision, loosest, bundle).verdict,
    feedback: decision.feedback,
  });
  for (let start = 0; start < episodes.length; start += EPISODES_PER_BLOCK) {
    yield episodes
      .slice(start, start + EPISODES_PER_BLOCK)
      .map(({ messages, decisions }) => ({ turns: messages.map(turnOf), details: decisions.map(detailOf) }));
  }
}
