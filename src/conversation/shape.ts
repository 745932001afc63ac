import type { z } from "zod";
import { InputError, messageOf } from "../errors.js";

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
