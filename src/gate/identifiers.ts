import { setImmediate } from "node:timers/promises";
import { isJsonObject, type Json, JsonNumber, membersOf } from "../judge/json.js";
import { normalize } from "../normalize.js";
import { mustGiveWay } from "./pace.js";

export interface Identifier {
  field: string;
  value: string;
}

const IDENTIFIER_FIELD = /(?:^|[_\- ])ids?$|[a-z\d](?:Id|ID)s?$|^IDs?$|_IDs?$/;
/** These scripts put no space between an identifier and the words around it. */
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}\p{scx=Lao}\p{scx=Khmer}]+/gu;
/** Anything longer is content, whatever its field is called. */
const MAX_LENGTH = 200;
const PIECE = 32_768;
/** Room for an identifier with each character escaped. */
const OVERLAP = 8 * MAX_LENGTH;
/** A rare letter, put where a text is cut so that no word seems to end there. One past Latin-1 would slow every regex. */
const CUT = "ª";

/** The values of fields such as `id`, `order_id` and `itemIds`, at any depth. */
export function identifiersIn(value: Json | undefined, field = ""): Identifier[] {
  if (Array.isArray(value)) return value.flatMap((item) => identifiersIn(item, field));
  if (isJsonObject(value)) return membersOf(value).flatMap(([key, member]) => identifiersIn(member, key));
  const text = value instanceof JsonNumber ? value.text : value;
  const isIdentifier = typeof text === "string" && IDENTIFIER_FIELD.test(field) && text.length <= MAX_LENGTH;
  return isIdentifier && wordsOf(text).trim() ? [{ field, value: text }] : [];
}

/** Lower case, with one space around each run of letters and digits. JSON's escapes count as what they stand for. */
export function wordsOf(text: string): string {
  const unescaped = text.replace(/\\(?:u([\da-f]{4})|[nrt])/gi, (_, code) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : " ",
  );
  return ` ${normalize(unescaped).toLowerCase()} `.replace(UNSPACED, " $& ").replace(/[^\p{L}\p{N}]+/gu, " ");
}

export interface Sought extends Identifier {
  /** Finds it in the result of `wordsOf` as whole words, however its own separators were written. */
  pattern: RegExp;
}

export const sought = (identifier: Identifier): Sought => ({
  ...identifier,
  pattern: new RegExp(` ${[...wordsOf(identifier.value).replaceAll(" ", "")].join(" ?")} `),
});

/** A long text is read in overlapping pieces: whole, it would hold up the event loop and can overflow a regex's stack. */
export async function missingFrom(text: string, identifiers: readonly Sought[]): Promise<readonly Sought[]> {
  let missing = identifiers;
  for (let start = 0; start < text.length && missing.length > 0; start += PIECE) {
    while (mustGiveWay()) await setImmediate();
    const end = start + PIECE + OVERLAP;
    const words = wordsOf((start > 0 ? CUT : "") + text.slice(start, end) + (end < text.length ? CUT : ""));
    missing = missing.filter(({ pattern }) => !pattern.test(words));
  }
  return missing;
}
