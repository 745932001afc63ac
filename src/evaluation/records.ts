import { createReadStream } from "node:fs";
import { realpath } from "node:fs/promises";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { jsonOrUndefined, readJson } from "../conversation/shape.js";
import { messageOf } from "../errors.js";
import { type FileRecord, readDocuments, recordsOf } from "./readers/document.js";
import { withoutNonNumbers } from "./readers/non-numbers.js";

/** Something in a file, at a place such as `runs.jsonl:12`, or the reason why it cannot be read. */
export type Placed<T> = { place: string; value: T } | { place: string; problem: string };

const GZIP_FIRST_BYTE = 0x1f;
/** Enough of a file's start to tell JSON Lines from a document. */
const HEAD_BYTES = 8 * 2 ** 20;
const utf8 = new TextDecoder("utf-8", { fatal: true });

/** What `read` makes of an entry, or its complaint at the entry's place. */
export function readPlaced<T, U>(entry: Placed<T>, read: (value: T) => U): Placed<U> {
  try {
    return "value" in entry ? { place: entry.place, value: read(entry.value) } : entry;
  } catch (error) {
    return { place: entry.place, problem: messageOf(error) };
  }
}

/** Overlapping patterns and links name a file twice, and its records still count once. */
export async function distinctFiles(paths: readonly string[]): Promise<string[]> {
  const real = await Promise.all(paths.map((path) => realpath(path).catch(() => path)));
  return [...new Map(paths.map((path, index) => [real[index], path])).values()];
}

/** Reads at least `bytes` ahead, and gives them along with the whole stream. A failure waits for its turn. */
async function peek(chunks: AsyncIterable<Buffer>, bytes: number): Promise<[Buffer, AsyncIterable<Buffer>]> {
  const iterator = chunks[Symbol.asyncIterator]();
  const head: Buffer[] = [];
  let next = iterator.next();
  for (let size = 0; size < bytes; next = iterator.next()) {
    const chunk: Buffer | undefined = (await next.catch(() => undefined))?.value;
    if (!chunk) break;
    head.push(chunk);
    size += chunk.length;
  }
  next.catch(() => {});
  async function* whole(): AsyncGenerator<Buffer> {
    try {
      yield* head;
      for (let step = await next; !step.done; step = await iterator.next()) yield step.value;
    } finally {
      await iterator.return?.();
    }
  }
  return [Buffer.concat(head), whole()];
}

async function* bytesOf(path: string): AsyncGenerator<Buffer> {
  const [head, chunks] = await peek(createReadStream(path), 1);
  // A failure of either stream surfaces in the iteration.
  yield* head[0] === GZIP_FIRST_BYTE ? pipeline(chunks, createGunzip(), () => {}) : chunks;
}

/** In a document, only the first value can follow no comma, colon or bracket. So any other marks JSON Lines. */
function isJsonLines(head: Buffer): boolean {
  const lines = head
    .toString()
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  return lines.some((line, i) => /^[{[]/.test(line) && !/[,:[]$/.test(lines[i - 1] ?? "") && jsonOrUndefined(line));
}

/** Lines as Latin-1, which keeps their bytes, so that one that is not UTF-8 spoils no other. */
async function* rawLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let unfinished = "";
  for await (const chunk of chunks) {
    const lines = chunk.toString("latin1").split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
  yield unfinished;
}

async function* readLines(path: string, chunks: AsyncIterable<Buffer>): AsyncGenerator<FileRecord> {
  let count = 0;
  try {
    for await (const line of rawLines(chunks)) {
      const place = `${path}:${++count}`;
      if (/^(?:\xef\xbb\xbf)?\s*$/.test(line)) continue;
      const record = readPlaced({ place, value: line }, (raw) => readJson(utf8.decode(Buffer.from(raw, "latin1"))));
      yield* "value" in record ? recordsOf(place, record.value) : [record];
    }
  } catch (error) {
    yield { place: `${path}:${count + 1}`, problem: `reading stopped: ${messageOf(error)}` };
  }
}

/** Streams the records of a JSON Lines file or a JSON file, gzipped or not, in one pass. */
export async function* readRecords(path: string): AsyncGenerator<FileRecord> {
  const [head, chunks] = await peek(withoutNonNumbers(bytesOf(path)), HEAD_BYTES);
  // Windows PowerShell's `>` saves a file so.
  if (head.toString("hex", 0, 2) === "fffe") yield { place: path, problem: "it is UTF-16: save it as UTF-8" };
  else yield* isJsonLines(head) ? readLines(path, chunks) : readDocuments(path, chunks);
}
