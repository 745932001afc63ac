import { realpath } from "node:fs/promises";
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

/** Streams the records of a JSON Lines file or a JSON file, gzipped or not, in one pass. */
export async function* readRecords(path: string): AsyncGenerator<FileRecord> {
  const [head, chunks] = await peek(withoutNonNumbers(bytesOf(path)), HEAD_BYTES);
  // Windows PowerShell's `>` saves a file so.
  if (head.toString("hex", 0, 2) === "fffe") yield { place: path, problem: "it is UTF-16: save it as UTF-8" };
  else yield* isJsonLines(head) ? readLines(path, chunks) : readDocuments(path, chunks);
}
