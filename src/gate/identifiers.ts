import { isJsonObject, type Json, JsonNumber, membersOf } from "../judge/json.js";
import { normalize } from "../normalize.js";

export interface Identifier {
  field: string;
  value: string;
}

const IDENTIFIER_FIELD = /(?:^|[_\- ])ids?$|[a-z\d](?:Id|ID)s?$|^IDs?$|_IDs?$/;
/** These scripts put no space between an identifier and the words around it. */
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}\p{scx=Lao}\p{scx=Khmer}]+/gu;
/** Anything longer is content, whatever its field is called. */
const MAX_LENGTH = 200;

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

/** Tests the result of `wordsOf` for an identifier as whole words, however its own separators were written. */
export function matcherFor(identifier: string): RegExp {
  return new RegExp(` ${[...wordsOf(identifier).replaceAll(" ", "")].join(" ?")} `);
}
