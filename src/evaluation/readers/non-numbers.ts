const WORDS = ["NaN", "Infinity", "-Infinity"];
const LONGEST = Math.max(...WORDS.map(({ length }) => length));
const [QUOTE, BACKSLASH, NEWLINE, N, I, MINUS] = Buffer.from('"\\\nNI-');
const NULL = Buffer.from("null");

/** Python's json module writes NaN and Infinity, which JSON does not have. Outside strings, they become null. */
export async function* withoutNonNumbers(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let [isInString, isEscaped] = [false, false];
  /** The end of the last chunk, where that may be the start of a word. */
  let held: Buffer = Buffer.alloc(0);
  function* partsOf(bytes: Buffer): Generator<Buffer> {
    let [from, at] = [0, 0];
    for (; at < bytes.length; at++) {
      const byte = bytes[at];
      // No string has a raw line break, so a damaged line does not spoil the next.
      if (byte === NEWLINE) isInString = isEscaped = false;
      else if (isEscaped) isEscaped = false;
      else if (byte === QUOTE) isInString = !isInString;
      else if (isInString) isEscaped = byte === BACKSLASH;
      else if (byte === N || byte === I || byte === MINUS) {
        const rest = bytes.toString("latin1", at, at + LONGEST);
        const word = WORDS.find((each) => each.startsWith(rest.slice(0, each.length)));
        if (!word) continue;
        if (rest.length < word.length) break;
        yield* [bytes.subarray(from, at), NULL];
        from = at + word.length;
        at = from - 1;
      }
    }
    yield bytes.subarray(from, at);
    held = bytes.subarray(at);
  }
  for await (const chunk of chunks) yield Buffer.concat([...partsOf(Buffer.concat([held, chunk]))]);
  yield held;
}
