import { realpath } from "node:fs/promises";
import { JsonSize } from "../../conversation/json-size.js";
import { INPUT_LIMITS } from "../../limits.js";
import { bytesOf, peek } from "./bytes.js";
import { type FileRecord, readDocuments } from "./document.js";
import { isJsonLines, readLines } from "./lines.js";
import { withoutNonNumbers } from "./non-numbers.js";

/** Enough of a file's start to tell JSON Lines from a document. */
const HEAD_BYTES = 8 * 2 ** 20;

/** Overlapping patterns and links name a file twice, and its records still count once. */
export async function distinctFiles(paths: readonly string[]): Promise<string[]> {
  const real = await Promise.all(paths.map((path) => realpath(path).catch(() => path)));
  return [...new Map(paths.map((path, index) => [real[index], path])).values()];
}

/** A first line that is too long to look past is streamed. Unless its value goes on, JSON Lines follow. */
async function* readAfterLongLine(path: string, chunks: AsyncIterable<Buffer>): AsyncGenerator<FileRecord> {
  const source = chunks[Symbol.asyncIterator]();
  // It has no `return`, so a loop can leave it and the next go on.
  const unread = { [Symbol.asyncIterator]: () => ({ next: () => source.next() }) };
  const size = new JsonSize(INPUT_LIMITS.recordValues);
  let pastLine: Buffer | undefined;
  let goesOn = false;
  async function* restOfLine(): AsyncGenerator<Buffer> {
    for await (const chunk of pastLine ? [] : unread) {
      const end = chunk.indexOf("\n");
      if (end >= 0) pastLine = chunk.subarray(end);
      yield pastLine ? chunk.subarray(0, end) : chunk;
      if (pastLine) return;
    }
  }
  async function* afterLine(): AsyncGenerator<Buffer> {
    for await (const _ of restOfLine());
    if (pastLine) yield pastLine;
    yield* unread;
  }
  async function* firstValue(): AsyncGenerator<Buffer> {
    yield* restOfLine();
    goesOn = size.depth > 0;
    if (goesOn) yield* afterLine();
  }
  try {
    yield* readDocuments(path, firstValue(), size);
    if (!goesOn) yield* readLines(path, afterLine());
  } finally {
    await source.return?.();
  }
}

/** Streams the records of a JSON Lines file or a JSON file, gzipped or not, in one pass. */
export async function* readRecords(path: string): AsyncGenerator<FileRecord> {
  const [head, chunks] = await peek(withoutNonNumbers(bytesOf(path)), HEAD_BYTES);
  // Windows PowerShell's `>` saves a file so.
  if (head.toString("hex", 0, 2) === "fffe") yield { place: path, problem: "it is UTF-16: save it as UTF-8" };
  else if (head.length >= HEAD_BYTES && !head.includes("\n")) yield* readAfterLongLine(path, chunks);
  else yield* isJsonLines(head) ? readLines(path, chunks) : readDocuments(path, chunks);
}
