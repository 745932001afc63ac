// Kev was trained on, and answers in, text that Python printed.
import { isJsonObject, type Json, membersOf } from "../json.js";

/** `str(json.loads(text))` for a JSON number. */
export function pythonNumber(text: string): string {
  return /^-?\d+$/.test(text) ? text.replace(/^-0$/, "0") : pythonFloat(Number(text));
}

function pythonFloat(value: number): string {
  if (value < 0 || Object.is(value, -0)) return `-${pythonFloat(-value)}`;
  if (value === Infinity) return "inf";
  if (value !== 0 && (value < 1e-4 || value >= 1e16)) return value.toExponential().replace(/(?<=e[+-])\d$/, "0$&");
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

/** `round(value, 4)`. Only the odd multiples of 1/32 lie exactly halfway, and they go to the even digit. */
export function round4(value: number): number {
  const isHalfway = (value * 32) % 2 === 1;
  return isHalfway ? (2 * Math.round((value * 1e4) / 2)) / 1e4 : Number(value.toFixed(4));
}

/** `json.dumps` of objects, strings and floats. */
export function pythonDumps(value: Json): string {
  if (typeof value === "number") return pythonFloat(value);
  if (isJsonObject(value)) {
    const members = membersOf(value).map(([key, member]) => `${pythonDumps(key)}: ${pythonDumps(member)}`);
    return `{${members.join(", ")}}`;
  }
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[^ -~]/g, escaped);
}
