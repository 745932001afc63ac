import { messageOf } from "../errors.js";

/** Something in a file, at a place such as `runs.jsonl:12`, or the reason why it cannot be read. */
export type Placed<T> = { place: string; value: T } | { place: string; problem: string };

/** What `read` makes of an entry, or its complaint at the entry's place. */
export function readPlaced<T, U>(entry: Placed<T>, read: (value: T) => U): Placed<U> {
  try {
    return "value" in entry ? { place: entry.place, value: read(entry.value) } : entry;
  } catch (error) {
    return { place: entry.place, problem: messageOf(error) };
  }
}
