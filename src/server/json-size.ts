import { InputError } from "../errors.js";
import { LIMITS } from "./limits.js";

/** The index of the quote that closes the string at `start`. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

/** Refuses JSON that would overflow a stack or take seconds to build, before anything parses it. */
export function requireModestJson(text: string): void {
  let depth = 0;
  let values = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === "]" || character === "}") depth--;
    else if (character === "[" || character === "{" || character === ",") {
      if (character !== "," && ++depth > LIMITS.jsonDepth) {
        throw new InputError(`the body is nested more than ${LIMITS.jsonDepth} levels deep`);
      }
      if (++values > LIMITS.jsonValues) throw new InputError(`the body holds more than ${LIMITS.jsonValues} values`);
    }
  }
}
