import { defuseTags } from "../judge/format/tags.js";

/** What JSON leaves unescaped, though a reader may take it for a line break or not see it at all. */
const HIDDEN = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Puts outside text on one line and in quotes that it cannot close, so that it cannot pass for our own structure. */
export function quote(text: string): string {
  const compact = text.replace(/\s{2,}|\r/g, (space) => (/[\n\r]/.test(space) ? "\n" : space));
  return defuseTags(JSON.stringify(compact)).replace(
    HIDDEN,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Ids, codes and names go without quotes, which would cost two tokens each. */
export function isPlainWord(text: string): boolean {
  return !/[^\p{L}\p{N}_.@+:/-]|^(?:true|false|null|)$/u.test(text);
}

export function word(text: string): string {
  return isPlainWord(text) ? text : quote(text);
}
