/**
 * Unicode's composed form (NFC). Sorting one run of combining marks takes the square of its length, so a run of more
 * than 30, which no language has, is broken up as in Unicode's stream-safe format.
 */
export function normalize(text: string): string {
  return text.replace(/\p{M}{30}(?=\p{M})/gu, "$&\u034f").normalize();
}
