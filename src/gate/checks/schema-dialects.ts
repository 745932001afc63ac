import { isRecord } from "../../conversation/shape.js";
import type { JsonSchema } from "../../conversation/tools.js";

const ONE_SCHEMA = ["items", "additionalProperties", "not"];
const SCHEMA_LISTS = ["allOf", "anyOf", "oneOf", "prefixItems"];
const SCHEMA_MAPS = ["properties", "$defs", "definitions"];

const inner = (value: unknown): unknown => (isRecord(value) ? standardSchema(value) : value);

/** Rewrites the forms of Gemini, OpenAPI 3.0 and draft 4 that tool definitions come in, and that ajv refuses. */
export function standardSchema(given: JsonSchema): JsonSchema {
  const schema = { ...given };
  for (const [key, value] of Object.entries(given)) {
    if (ONE_SCHEMA.includes(key)) schema[key] = inner(value);
    if (SCHEMA_LISTS.includes(key) && Array.isArray(value)) schema[key] = value.map(inner);
    if (SCHEMA_MAPS.includes(key) && isRecord(value)) {
      schema[key] = Object.fromEntries(Object.entries(value).map(([name, member]) => [name, inner(member)]));
    }
  }
  if (typeof schema.type === "string") schema.type = schema.type.toLowerCase();
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (typeof schema[flag] === "boolean") schema[flag] = schema[flag] ? schema[bound] : undefined;
  }
  if (schema.type !== undefined) return schema;
  const { nullable, ...untyped } = schema;
  return nullable ? { anyOf: [untyped, { type: "null" }] } : untyped;
}
