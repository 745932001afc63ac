import { existsSync } from "node:fs";
import { basename, resolve, sep } from "node:path";
import { z } from "zod";
import { type Fields, fieldsOf } from "../../conversation/chat-builder.js";
import { readShape } from "../../conversation/shape.js";
import { InputError } from "../../errors.js";
import { readRecords } from "./records.js";
import { idOf, stringOf } from "./transcript.js";

type Kind = "result" | "score";

const counts = z.object({ correct_count: z.int().min(0), total_count: z.int().min(0).max(1e6) });

export function isScoreHeader(record: Fields): boolean {
  return "correct_count" in record && "total_count" in record;
}

/** A BFCL score file: one trial of each task of one category. It names only the tasks that failed. */
export class ScoreSheet {
  readonly total: number;
  readonly #correct: number;
  readonly failed = new Set<string>();
  category: string | undefined;
  model: string | undefined;

  constructor(
    readonly path: string,
    header: Fields,
  ) {
    ({ total_count: this.total, correct_count: this.#correct } = readShape(counts, header, ""));
    this.category = /BFCL_v\d+_(\w+?)_score/.exec(basename(path))?.[1];
  }

  add(entry: Fields): void {
    const id = idOf(entry.id);
    if (!id) throw new InputError("expected a BFCL entry with an id");
    if (entry.valid !== true) this.failed.add(id);
    this.category = stringOf(entry.test_category) ?? this.category ?? id.replace(/_[^_]*$/, "");
    this.model ??= stringOf(entry.model_name);
  }

  /** A failure lost to damage would count as a pass. */
  requireWhole(): void {
    const stated = this.total - this.#correct;
    if (this.failed.size === stated) return;
    throw new InputError(`${this.path} counts ${stated} failures and names ${this.failed.size}, so it cannot be used`);
  }
}

/** Undefined when the file is no score file. */
export async function readScoreSheet(path: string): Promise<ScoreSheet | undefined> {
  let sheet: ScoreSheet | undefined;
  for await (const record of readRecords(path)) {
    const fields = fieldsOf("value" in record && record.value);
    if (!sheet && !isScoreHeader(fields)) return undefined;
    if (!sheet) sheet = new ScoreSheet(path, fields);
    else if ("id" in fields) sheet.add(fields);
  }
  sheet?.requireWhole();
  return sheet;
}

/**
 * The score file of a result file, or the other way round. BFCL gives the two the same path but for those words: it is
 * one of the `given` files, or lies in the same folder, or in the twin of a folder above.
 */
export function twinOf(path: string, wanted: Kind, given: readonly string[] = []): string | undefined {
  const own = wanted === "score" ? "result" : "score";
  if (!basename(path).includes(own)) return undefined;
  const neutral = (file: string): string => resolve(file).replace(/result|score|\.gz$/g, "");
  const named = given.find((file) => basename(file).includes(wanted) && neutral(file) === neutral(path));
  const parts = resolve(path).split(sep);
  const swap = (folder: number): string =>
    parts.map((part, i) => (i === folder || i === parts.length - 1 ? part.replace(own, wanted) : part)).join(sep);
  return named ?? [...parts.keys()].reverse().map(swap).find(existsSync);
}
