import { JSONParser, type ParsedElementInfo, TokenType } from "@streamparser/json";
import { type Fields, fieldsOf } from "../../conversation/chat-builder.js";
import { JsonSize } from "../../conversation/json-size.js";
import { InputError, messageOf } from "../../errors.js";
import { INPUT_LIMITS, inMebibytes } from "../../limits.js";
import type { Placed } from "../placed.js";
import { isMessage } from "./message-log.js";
import { Packed } from "./packed.js";

export const TOO_MANY_BYTES = `more than ${inMebibytes(INPUT_LIMITS.recordBytes)}`;

export function refuseRecord(excess: string | false | undefined): void {
  if (excess) throw new InputError(`the record has ${excess}`);
}

/** A tau2 simulation comes with the other fields of its results file, in `header`. */
export type FileRecord = Placed<unknown> & { header?: Fields };

/** A list is a list of records, unless it is one conversation's messages. So are the simulations of tau2 results. */
export function recordsOf(place: string, value: unknown): FileRecord[] {
  if (Array.isArray(value) && !isMessage(value[0])) {
    return value.map((item, index) => ({ place: `${place}[${index}]`, value: item }));
  }
  const header = fieldsOf(value);
  if (!Array.isArray(header.simulations)) return [{ place, value }];
  return header.simulations.map((item, index) => ({ place: `${place}:simulations[${index}]`, value: item, header }));
}

/** Takes each record out of the parser's tree as soon as it is whole, so that the tree stays small. */
class Splitter {
  readonly #path: string;
  #documents = 0;
  #ready: Iterable<FileRecord>[] = [];
  /** Simulations that came before the tasks and settings that they need. */
  #early: { place: string; value: Packed<unknown> }[] = [];
  #root: unknown;
  /** Where the next record would be. */
  place: string;

  constructor(path: string) {
    this.#path = path;
    this.place = path;
  }

  get #document(): string {
    return this.#documents === 0 ? this.#path : `${this.#path}#${this.#documents + 1}`;
  }

  add(element: ParsedElementInfo): void {
    if (element.stack.length === 0) this.#finish(element.value);
    else this.#addPart(element);
  }

  #addPart({ value, key, parent, stack }: ParsedElementInfo): void {
    this.#root = stack[1]?.value ?? parent;
    // Once a record has been taken out, `parent[0]` is no longer the list's first item.
    if (!Array.isArray(parent) || (stack.length === 1 && parent.length > Number(key) && isMessage(parent[0]))) return;
    parent.pop();
    const list = stack.length === 1 ? this.#document : `${this.#document}:simulations`;
    const place = `${list}[${key}]`;
    const header = fieldsOf(this.#root);
    if (stack.length === 1) this.#ready.push([{ place, value }]);
    else if ("tasks" in header && "info" in header) this.#ready.push([{ place, value, header }]);
    else this.#early.push({ place, value: new Packed(value) });
    this.place = `${list}[${Number(key) + 1}]`;
  }

  /** Keeps what is whole of a document that was cut. */
  salvage(): void {
    const root = this.#root;
    // What the parser was in the middle of is the last of its list, and cannot be told from a whole one.
    if (Array.isArray(root) && isMessage(root[0])) this.#finish(root.slice(0, -1));
    else this.#release({ info: fieldsOf(root).info });
  }

  *take(): Generator<FileRecord> {
    for (const records of this.#ready.splice(0)) yield* records;
  }

  #finish(root: unknown): void {
    this.#release(fieldsOf(root));
    this.#ready.push(recordsOf(this.#document, root));
    this.#root = undefined;
    this.#documents++;
    this.place = this.#document;
  }

  #release(header: Fields): void {
    this.#ready.push(unpackAll(this.#early.splice(0), header));
  }
}

function* unpackAll(early: { place: string; value: Packed<unknown> }[], header: Fields): Generator<FileRecord> {
  for (const { place, value } of early) yield { place, value: value.unpack(), header };
}

function withoutInternals(message: string): string {
  return message.replace(/chunk position "\d+" \(absolute position "(\d+)"\)/, "byte $1").replace(/ in state .*/s, "");
}

/** Streams the records of one JSON document, or of several in a row, however they are laid out. */
export async function* readDocuments(
  path: string,
  chunks: AsyncIterable<Buffer>,
  size = new JsonSize(INPUT_LIMITS.recordValues),
): AsyncGenerator<FileRecord> {
  const splitter = new Splitter(path);
  const parser = new JSONParser({ paths: ["$", "$.*", "$.simulations.*"], separator: "" });
  parser.onValue = (element) => splitter.add(element);
  parser.onToken = ({ token, value }) => refuseRecord(token !== TokenType.STRING && size.add(value));
  let bytes = 0;
  let isAtEnd = false;
  try {
    for await (const chunk of chunks) {
      const { place } = splitter;
      parser.write(chunk);
      if (place !== splitter.place) bytes = size.values = 0;
      bytes += chunk.length;
      refuseRecord(bytes > INPUT_LIMITS.recordBytes && TOO_MANY_BYTES);
      yield* splitter.take();
    }
    isAtEnd = true;
    parser.end();
    yield* splitter.take();
  } catch (error) {
    const { place } = splitter;
    splitter.salvage();
    yield* splitter.take();
    const isSyntax = !(error instanceof InputError || "code" in Object(error));
    const cause = isAtEnd ? "the file ends in the middle of it" : withoutInternals(messageOf(error));
    yield { place, problem: `${isSyntax ? "not valid JSON, so " : ""}reading stopped: ${cause}` };
  }
}
