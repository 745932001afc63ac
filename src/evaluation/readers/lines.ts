import { excessOf } from "../../conversation/json-size.js";
import { jsonOrUndefined, readJson } from "../../conversation/shape.js";
import { messageOf } from "../../errors.js";
import { INPUT_LIMITS } from "../../limits.js";
import { readPlaced } from "../placed.js";
import { type FileRecord, recordsOf, refuseRecord, TOO_MANY_BYTES } from "./document.js";

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** In a document, only the first value can follow no comma, colon or bracket. So any other marks JSON Lines. */
export function isJsonLines(head: Buffer): boolean {
  const lines = head
    .toString()
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  const isWhole = (line: string): boolean => !excessOf(line, Infinity) && !!jsonOrUndefined(line);
  return lines.some((line, i) => /^[{[]/.test(line) && !/[,:[]$/.test(lines[i - 1] ?? "") && isWhole(line));
}

/** Lines as Latin-1, which keeps their bytes, so that one that is not UTF-8 spoils no other. */
async function* rawLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let unfinished = "";
  for await (const chunk of chunks) {
    const lines = chunk.toString("latin1").split("\n");
    // A line past the limit is gathered no further.
    lines[0] = unfinished.length > INPUT_LIMITS.recordBytes ? unfinished : unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
  yield unfinished;
}

function readLine(raw: string): unknown {
  refuseRecord(raw.length > INPUT_LIMITS.recordBytes ? TOO_MANY_BYTES : excessOf(raw, INPUT_LIMITS.recordValues));
  return readJson(utf8.decode(Buffer.from(raw, "latin1")));
}

export async function* readLines(path: string, chunks: AsyncIterable<Buffer>): AsyncGenerator<FileRecord> {
  let count = 0;
  try {
    for await (const line of rawLines(chunks)) {
      const place = `${path}:${++count}`;
      if (/^(?:\xef\xbb\xbf)?\s*$/.test(line)) continue;
      const record = readPlaced({ place, value: line }, readLine);
      yield* "value" in record ? recordsOf(place, record.value) : [record];
    }
  } catch (error) {
    yield { place: `${path}:${count + 1}`, problem: `reading stopped: ${messageOf(error)}` };
  }
}
