import type { SortHint } from "../../bundle/bundle.js";
import { type Json, JsonNumber } from "../../judge/json.js";

type SortKey = number | string | undefined;

function valueAt(value: Json | undefined, path: readonly string[]): Json | undefined {
  return path.reduce((parent, key) => (parent instanceof Map ? parent.get(key) : undefined), value);
}

/** An option that is itself a list, such as a journey's legs, counts as the sum of its numbers or as its first text. */
function keyOf(option: Json, path: readonly string[]): SortKey {
  if (Array.isArray(option)) {
    const keys = option.map((part) => keyOf(part, path));
    if (keys.includes(undefined)) return undefined;
    return keys.every((key) => typeof key === "number") ? keys.reduce((sum, key) => sum + key, 0) : keys[0];
  }
  const value = valueAt(option, path);
  if (value instanceof JsonNumber) return Number(value.text);
  if (typeof value !== "string") return undefined;
  return /^-?\d+(?:\.\d+)?$/.test(value) ? Number(value) : value;
}

function compare(a: SortKey, b: SortKey): number {
  // Numbers, then texts, then options that lack the field.
  if (typeof a !== typeof b) return typeof a < typeof b ? -1 : 1;
  return a === b || a === undefined || b === undefined ? 0 : a < b ? -1 : 1;
}

/** Sorts, in place and lowest first, the list or map of options that the hint names. False if there is none to sort. */
export function sortOptions(result: Json, { list, by }: SortHint): boolean {
  const options = valueAt(result, list?.split(".") ?? []);
  if (!Array.isArray(options) && !(options instanceof Map)) return false;
  const path = by.split(".");
  const entries = [...options.entries()].map(([name, option]) => ({ name, option, key: keyOf(option, path) }));
  if (entries.filter(({ key }) => key !== undefined).length < 2) return false;
  if (options instanceof Map) options.clear();
  for (const [index, { name, option }] of entries.sort((a, b) => compare(a.key, b.key)).entries()) {
    if (options instanceof Map) options.set(name, option);
    else options[index] = option;
  }
  return true;
}
