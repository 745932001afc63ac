import { INPUT_LIMITS } from "../limits.js";

/** The index of the quote that closes the string at `start`. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

/** Counts JSON's punctuation, to tell when a text would overflow a stack or take seconds to build. */
export class JsonSize {
  values = 0;
  depth = 0;

  constructor(private readonly maxValues: number) {}

  /** Takes a character outside any string. Says what is too much, if anything now is. */
  add(character: unknown): string | undefined {
    if (character === "]" || character === "}") this.depth--;
    if (character !== "[" && character !== "{" && character !== ",") return undefined;
    if (character !== "," && ++this.depth > INPUT_LIMITS.depth)
      return `more than ${INPUT_LIMITS.depth} levels of nesting`;
    return ++this.values > this.maxValues ? `more than ${this.maxValues} values` : undefined;
  }
}

/** What a text has too much of, if anything. It is found before anything parses it. */
export function excessOf(text: string, maxValues: number = INPUT_LIMITS.values): string | undefined {
  const size = new JsonSize(maxValues);
  for (let at = 0; at < text.length; at++) {
    const excess = size.add(text[at]);
    if (excess) return excess;
    if (text[at] === '"') at = endOfString(text, at);
  }
  return undefined;
}
