import type { Row } from "../data.js";
import { loadEpisode } from "./store.js";

/** The numbers of the decisions that have this text, in any case: in their place, call, findings or conversation. */
export async function search(rows: readonly Row[], text: string): Promise<Set<number>> {
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  const has = (...texts: (string | undefined)[]): boolean => texts.some((each) => pattern.test(each ?? ""));
  const found = new Set(rows.filter(({ task, place, tool }) => has(task, place, tool)).map(({ number }) => number));
  const episodes = [...new Set(rows.map(({ episode }) => episode))];
  for (const { turns, details } of await Promise.all(episodes.map(loadEpisode))) {
    const isSaid = turns.some(
      (turn) => has(turn.text) || (turn.role === "agent" && turn.calls.some((call) => has(call.arguments))),
    );
    for (const { number, arguments: args, verdict } of details) {
      const isFound = verdict.findings.some(({ source, id, text }) => source !== "judge" && has(id, text));
      if (isSaid || isFound || has(args)) found.add(number);
    }
  }
  return found;
}
