import { printParseErrorCode, visit } from "jsonc-parser";
import { InputError } from "../errors.js";

/** A number as it was written. Kev reads `1.0` and `1` as different tokens, and `JSON.parse` merges them. */
export class JsonNumber {
  constructor(readonly text: string) {}
}

/** A Map keeps integer-like keys in their order, which a plain object does not. */
export type JsonObject = { readonly [key: string]: Json | undefined } | ReadonlyMap<string, Json>;
export type Json = null | boolean | number | bigint | string | JsonNumber | readonly Json[] | JsonObject;

/** Far above what a request may hold, and far below what overflows the parser's stack. */
const MAX_PARSE_DEPTH = 256;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof JsonNumber);
}

export function membersOf(object: JsonObject): [string, Json][] {
  const members = object instanceof Map ? [...object] : Object.entries(object);
  return members.filter(([, value]) => value !== undefined);
}

/** Parses JSON without losing the order of keys or the spelling of numbers. */
export function parseExactJson(text: string): Json {
  const root: Json[] = [];
  const open: (Json[] | Map<string, Json>)[] = [root];
  let key = "";
  const add = (value: Json): void => {
    const parent = open.at(-1);
    if (parent instanceof Map) parent.set(key, value);
    else parent?.push(value);
  };
  const begin = (container: Json[] | Map<string, Json>): void => {
    if (open.length > MAX_PARSE_DEPTH) throw new InputError(`JSON is nested more than ${MAX_PARSE_DEPTH} levels deep`);
    add(container);
    open.push(container);
  };
  visit(
    text,
    {
      onObjectBegin: () => begin(new Map()),
      onArrayBegin: () => begin([]),
      onObjectEnd: () => open.pop(),
      onArrayEnd: () => open.pop(),
      onObjectProperty: (name) => {
        key = name;
      },
      onLiteralValue: (value, offset, length) =>
        add(typeof value === "number" ? new JsonNumber(text.slice(offset, offset + length)) : value),
      onError: (code, _offset, _length, line, column) => {
        throw new InputError(`not valid JSON: ${printParseErrorCode(code)} at line ${line + 1}, column ${column + 1}`);
      },
    },
    { disallowComments: true },
  );
  return root[0] ?? null;
}

/** The inverse of `parseExactJson`. */
export function stringifyExactJson(value: Json): string {
  if (value instanceof JsonNumber) return value.text;
  if (typeof value === "bigint") return String(value);
  if (Array.isArray(value)) return `[${value.map(stringifyExactJson).join(",")}]`;
  if (!isJsonObject(value) || "toJSON" in value) return JSON.stringify(value ?? null);
  return `{${membersOf(value)
    .map(([key, member]) => `${JSON.stringify(key)}:${stringifyExactJson(member)}`)
    .join(",")}}`;
}
