import { z } from "zod";
import { InputError, messageOf } from "../errors.js";
import { excessOf } from "./json-size.js";

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Undefined, which no JSON text means, when the text is not JSON. */
export function jsonOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function readJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new InputError(`not valid JSON: ${messageOf(cause).replace(/\s+/g, " ")}`, { cause });
  }
}

/** A file's one value or, for JSON Lines, a list of them. */
export function readJsonOrLines(text: string): unknown {
  const excess = excessOf(text);
  if (excess) throw new InputError(`it has ${excess}`);
  const [, first = "", next] = /^\s*(\S[^\r\n]*)(?:[\r\n]\s*(\S))?/.exec(text) ?? [];
  if (!next || !isRecord(jsonOrUndefined(first))) return readJson(text);
  const values: unknown[] = [];
  for (const { 0: line, index } of text.matchAll(/\S[^\r\n]*/g)) {
    try {
      values.push(readJson(line));
    } catch (cause) {
      const number = text.slice(0, index).split(/\r\n?|\n/).length;
      throw new InputError(`line ${number}: ${messageOf(cause)}`, { cause });
    }
  }
  return values;
}

/** A caller's value may be circular, too deep, or hold what JSON cannot. */
export function jsonTextOf(value: unknown, what: string): string {
  try {
    return JSON.stringify(value) ?? "null";
  } catch (cause) {
    throw new InputError(`${what} cannot be written as JSON: ${messageOf(cause).split("\n")[0]}`, { cause });
  }
}

/** Counts the items before it reads any, so that a huge list is refused at once. */
export function listOfAtMost<Item extends z.ZodType>(most: number, item: Item, what: string) {
  const isShort = (value: unknown): boolean => !Array.isArray(value) || value.length <= most;
  return z.custom(isShort, `expected at most ${most} ${what}`).pipe(z.array(item, `expected a list of ${what}`));
}

/** One line per issue, each starting with its field, such as `messages[3].role`. */
export function describeIssues(error: z.ZodError, field: string): string[] {
  return error.issues.map(({ path, message }) => {
    const steps = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`));
    const place = [field, ...steps].join("").replace(/^\./, "");
    return place ? `${place}: ${message}` : message;
  });
}

export function readShape<T>(schema: z.ZodType<T>, value: unknown, field: string): T {
  const { success, data, error } = schema.safeParse(value);
  if (success) return data;
  throw new InputError(describeIssues(error, field).slice(0, 3).join("; "));
}
