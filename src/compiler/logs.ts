import type { Message, ToolCall, ToolResult } from "../conversation/message.js";
import type { Moment } from "../conversation/time.js";
import { InputError } from "../errors.js";
import { readEpisodes } from "../evaluation/episode.js";

const MAX_CALLS_PER_TOOL = 2000;

/** A recorded call. It has no label: the compiler must not learn from outcomes. */
export interface LoggedCall {
  messages: readonly Message[];
  /** The index of its message, and its own among that message's calls. */
  place: number;
  index: number;
  call: ToolCall;
  result: ToolResult | undefined;
  now: Moment | undefined;
}

/** Recorded calls, by tool. */
export type Logs = ReadonlyMap<string, readonly LoggedCall[]>;

export async function readLogs(files: readonly string[], report: (message: string) => void): Promise<Logs> {
  const logs = new Map<string, LoggedCall[]>();
  for await (const record of readEpisodes(files)) {
    if ("problem" in record) {
      report(`Left out ${record.place}: ${record.problem}`);
      continue;
    }
    const { messages, now } = record.value;
    const results = new Map(messages.filter((each) => each.role === "tool").map((result) => [result.call, result]));
    for (const [place, message] of messages.entries()) {
      for (const [index, call] of message.role === "agent" ? message.calls.entries() : []) {
        const calls = logs.getOrInsert(call.name, []);
        if (calls.length < MAX_CALLS_PER_TOOL)
          calls.push({ messages, place, index, call, result: results.get(call), now });
      }
    }
  }
  if (files.length > 0 && logs.size === 0) throw new InputError(`found no tool call in ${files.join(", ")}`);
  return logs;
}
