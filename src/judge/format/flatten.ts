import { InputError } from "../../errors.js";
import { isJsonObject, type Json, JsonNumber, membersOf } from "../json.js";
import { pythonNumber } from "./python.js";

const MAX_DEPTH = 32;

// biome-ignore lint/suspicious/noControlCharactersInRegex: Python's lstrip counts these four separators as spaces
const LEADING_SPACE = /^[\p{White_Space}\x1c-\x1f]+/u;

/** The text that Kev reads for a JSON value. */
export function flatten(given: Json | undefined, depth = 0): string {
  const value = asJson(given);
  if (!Array.isArray(value) && !isJsonObject(value)) return scalar(value);
  if (depth >= MAX_DEPTH) throw new InputError(`a value is nested more than ${MAX_DEPTH} levels deep`);
  const lines = isJsonObject(value)
    ? membersOf(value).map(([key, member]) => `${key}:${isContainer(member) ? "\n" : " "}${flatten(member, depth + 1)}`)
    : Array.from(value, (item) => `- ${flatten(item, depth + 1).replace(LEADING_SPACE, "")}`);
  return lines.map((line) => "  ".repeat(depth) + line).join("\n");
}

/** A caller's Date must read as it would after a trip over HTTP, and not as an empty object. */
function asJson(value: Json | undefined): Json {
  const toJSON = isJsonObject(value) && (value as { toJSON?: unknown }).toJSON;
  return typeof toJSON === "function" ? toJSON.call(value) : (value ?? null);
}

function isContainer(given: Json): boolean {
  const value = asJson(given);
  return Array.isArray(value) || isJsonObject(value);
}

function scalar(value: unknown): string {
  if (value === null) return "";
  if (typeof value === "string") return value;
  if (typeof value === "boolean") return value ? "True" : "False";
  if (value instanceof JsonNumber) return pythonNumber(value.text);
  if (typeof value === "bigint" || Number.isFinite(value)) return pythonNumber(String(value));
  throw new InputError(`${typeof value === "number" ? value : `a ${typeof value}`} is not a JSON value`);
}
