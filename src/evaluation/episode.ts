import type { Message } from "../conversation/message.js";
import { callsOf } from "../conversation/message.js";
import { readMessages } from "../conversation/openai.js";
import { type Moment, readNow } from "../conversation/time.js";
import { readTools, type Tools } from "../conversation/tools.js";
import type { DecisionRecord } from "../gate/record.js";
import { type Placed, readPlaced } from "./placed.js";
import type { Transcript } from "./readers/transcript.js";
import { type Recorded, readTranscripts, transcriptOf } from "./readers/transcripts.js";

export interface Episode extends Pick<Transcript, "countedElsewhere" | "statedWrites"> {
  id?: string;
  /** The same for every trial of a task. Intervals resample by it. */
  taskId?: string;
  /** Whether the benchmark counted it as solved. */
  solved?: boolean;
  /** The agent's policy, where the file records it. */
  policy?: string;
  /** A line of the decision log. It has evidence but no conversation, so `messages` is empty. */
  logged?: DecisionRecord;
  /** No two of its calls share an id, and none is empty. */
  messages: Message[];
  tools: Tools | undefined;
  now: Moment | undefined;
  /** By tool call id. */
  labels: ReadonlyMap<string, "right" | "wrong">;
}

/** The last message goes first, so that a verdict on it names its calls as the file does. */
function makeIdsUnique(messages: readonly Message[]): void {
  const calls = callsOf([...messages.slice(-1), ...messages.slice(0, -1)]);
  const stated = new Set(calls.map(({ id }) => id));
  const taken = new Set([""]);
  let serial = 0;
  for (const call of calls) {
    if (taken.has(call.id)) {
      const stem = call.id || "call";
      do call.id = `${stem}_${++serial}`;
      while (stated.has(call.id));
    }
    taken.add(call.id);
  }
}

function episodeOf({ messages: chat, tools, now, label, ...facts }: Recorded): Episode {
  const messages = readMessages(chat);
  const labelled = [...(label?.(messages) ?? [])];
  makeIdsUnique(messages);
  return {
    ...facts,
    messages,
    tools: tools == null ? undefined : readTools(tools),
    now: now === undefined ? undefined : readNow(now),
    labels: new Map(labelled.map(([call, label]) => [call.id, label])),
  };
}

/** Reads one record of any known format. */
export function readEpisode(value: unknown): Episode {
  return episodeOf(transcriptOf(value));
}

/** Streams the episodes of files of any known format, and in their places the records that cannot be read. */
export async function* readEpisodes(paths: readonly string[]): AsyncGenerator<Placed<Episode>> {
  for await (const entry of readTranscripts(paths)) yield readPlaced(entry, episodeOf);
}
