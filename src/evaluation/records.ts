import { once } from "node:events";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { isRecord, jsonOrUndefined, readJson } from "../conversation/shape.js";
import { messageOf } from "../errors.js";

/** Something in a file, at a place such as `runs.jsonl:12`, or the reason why it cannot be read. */
export type Placed<T> = { place: string; value: T } | { place: string; problem: string };

const GZIP_FIRST_BYTE = 0x1f;
const utf8 = new TextDecoder("utf-8", { fatal: true });

const isBlank = (line: string): boolean => /^(?:\xef\xbb\xbf)?\s*$/.test(line);

/** Lines as Latin-1, which keeps their bytes, so that one that is not UTF-8 spoils no other. */
async function* rawLines(path: string): AsyncGenerator<string> {
  const file = createReadStream(path);
  await once(file, "readable");
  const head: Buffer | null = file.read(1);
  if (!head) return;
  file.unshift(head);
  // A failure of either stream surfaces in the loop below.
  const input = head[0] === GZIP_FIRST_BYTE ? pipeline(file, createGunzip(), () => {}) : file;
  let unfinished = "";
  for await (const chunk of input as AsyncIterable<Buffer>) {
    const lines = chunk.toString("latin1").split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
  yield unfinished;
}

function parse(place: string, raw: string): Placed<unknown> {
  try {
    return { place, value: readJson(utf8.decode(Buffer.from(raw, "latin1"))) };
  } catch (error) {
    return { place, problem: messageOf(error) };
  }
}

/** A list is a list of records, unless it is one conversation's messages. */
function unpack(record: Placed<unknown>): Placed<unknown>[] {
  if (!("value" in record) || !Array.isArray(record.value)) return [record];
  if (record.value.some((item) => isRecord(item) && "role" in item)) return [record];
  return record.value.map((value, index) => ({ place: `${record.place}[${index}]`, value }));
}

/** A file whose first line is not JSON is one document over many lines, or JSON Lines with a damaged start. */
function readWhole(path: string, lines: readonly string[]): Placed<unknown>[] {
  const document = parse(path, lines.join("\n"));
  const isJsonLines = "problem" in document && lines.some((line) => line[0] === "{" && jsonOrUndefined(line));
  if (!isJsonLines) return [document];
  return lines.flatMap((line, index) => (isBlank(line) ? [] : [parse(`${path}:${index + 1}`, line)]));
}

/** Streams the records of a JSON Lines file, or reads those of a JSON file. Either may be gzipped. */
export async function* readRecords(path: string): AsyncGenerator<Placed<unknown>> {
  const held: string[] = [];
  let layout: "unknown" | "lines" | "whole" = "unknown";
  let count = 0;
  let failure: Placed<unknown> | undefined;
  try {
    for await (const line of rawLines(path)) {
      count++;
      if (layout !== "lines") held.push(line);
      if (layout === "whole" || isBlank(line)) continue;
      const record = parse(`${path}:${count}`, line);
      if (layout === "unknown") layout = "value" in record ? "lines" : "whole";
      if (layout === "lines") yield* unpack(record);
    }
  } catch (error) {
    failure = { place: count > 0 ? `${path}:${count + 1}` : path, problem: `reading stopped: ${messageOf(error)}` };
  }
  if (layout === "whole") yield* readWhole(path, held).flatMap(unpack);
  if (failure) yield failure;
}
