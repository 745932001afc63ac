import { z } from "zod";
import type { Message } from "../conversation/message.js";
import { readMessages } from "../conversation/openai.js";
import { readShape } from "../conversation/shape.js";
import { type Moment, readNow } from "../conversation/time.js";
import { readTools, type Tools } from "../conversation/tools.js";
import { messageOf } from "../errors.js";
import type { DecisionRecord } from "../gate/record.js";
import { type Placed, readRecords } from "./records.js";

export interface Episode {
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

const labels = z.array(z.object({ toolCallId: z.string(), label: z.enum(["right", "wrong"]) })).nullish();
const record = z.object(
  {
    messages: z.array(z.unknown(), "expected a list of messages"),
    tools: z.unknown().optional(),
    now: z.string().nullish(),
    writeLabels: labels,
    transferLabels: labels,
  },
  "expected a list of messages, or an object with one in `messages`",
);

/** Reads a recorded conversation: its messages alone, or an object that holds them. */
export function readEpisode(value: unknown): Episode {
  const { messages, tools, now, ...rest } = readShape(record, Array.isArray(value) ? { messages: value } : value, "");
  const labelled = [...(rest.writeLabels ?? []), ...(rest.transferLabels ?? [])];
  return {
    messages: readMessages(messages),
    tools: tools == null ? undefined : readTools(tools),
    now: now == null ? undefined : readNow(now),
    labels: new Map(labelled.map(({ toolCallId, label }) => [toolCallId, label])),
  };
}

function asEpisode(entry: Placed<unknown>): Placed<Episode> {
  try {
    return "value" in entry ? { place: entry.place, value: readEpisode(entry.value) } : entry;
  } catch (error) {
    return { place: entry.place, problem: messageOf(error) };
  }
}

export async function* readEpisodes(paths: readonly string[]): AsyncGenerator<Placed<Episode>> {
  for (const path of paths) for await (const entry of readRecords(path)) yield asEpisode(entry);
}
