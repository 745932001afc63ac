import type { Match, Role } from "./checkpoint.js";
import type { Prompt } from "./prompt.js";

/** An edited history is read again from at most about this far before the edit. */
const INTERVAL = 1024;
/** Without boundaries, a guess at where the next request will replace this one's tail. */
const NEAR_END = [384, 48];
/** A guessed checkpoint costs a pass and memory, so it has to save at least this many tokens. */
const WORTHWHILE = 96;

/** Where the next pass over a prompt's prefix ends, and what to leave there. */
export function nextRead(prompt: Prompt, { checkpoint, seen }: Match, passTokens: number): { end: number; role: Role } {
  const { length } = prompt.prefix;
  const lastKept = checkpoint.role === "cursor" ? checkpoint.start : checkpoint.end;
  const nearEnd = prompt.boundaries.length === 0 ? NEAR_END.map((tokens) => length - tokens) : [];
  const guesses = [seen, ...nearEnd].filter((at) => at - lastKept >= WORTHWHILE && at < length);
  const stop = Math.min(...[...prompt.boundaries, ...guesses].filter((at) => at > checkpoint.end));

  const end = Math.min(stop, length, checkpoint.end + passTokens);
  if (end === stop) return { end, role: "kept" };
  if (end === length) return { end, role: prompt.branches.length > 0 ? "tail" : "kept" };
  const isPastPolicy = end > (prompt.boundaries[0] ?? 0);
  return { end, role: isPastPolicy && end - lastKept >= INTERVAL ? "kept" : "cursor" };
}
