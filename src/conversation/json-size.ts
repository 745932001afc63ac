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

/** Why JSON would overflow a stack or take seconds to build, if it would. It is found before anything parses it. */
export function excessOf(text: string): string | undefined {
  let depth = 0;
  let values = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === "]" || character === "}") depth--;
    else if (character === "[" || character === "{" || character === ",") {
      if (character !== "," && ++depth > INPUT_LIMITS.depth) return `more than ${INPUT_LIMITS.depth} levels of nesting`;
      if (++values > INPUT_LIMITS.values) return `more than ${INPUT_LIMITS.values} values`;
    }
  }
  return undefined;
}
