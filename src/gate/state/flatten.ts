import { excessOf } from "../../conversation/json-size.js";
import { calendarDaysFrom, ISO_TIME, type Moment, parseMoment } from "../../conversation/time.js";
import { isJsonObject, type Json, JsonNumber, type JsonObject, membersOf, parseExactJson } from "../../judge/json.js";
import { isPlainWord, quote } from "../quote.js";

/** A date that is not a piece of an id or a path. */
const DATE_IN_TEXT = new RegExp(`(?<![\\w/-])${ISO_TIME.source}(?![\\w/-])`, "g");
/** Beyond this lie dates of birth, whose distance in days is tokens spent on nothing. */
const MAX_ANNOTATED_DAYS = 999;

function describeDays(days: number): string {
  if (Math.abs(days) <= 1) return ["yesterday", "today", "tomorrow"][days + 1] as string;
  return days > 0 ? `in ${days} days` : `${-days} days ago`;
}

/** The judge cannot calculate, so each date is followed by its distance from today. */
export function annotateDates(text: string, now: Moment): string {
  return text.replace(DATE_IN_TEXT, (date) => {
    const moment = parseMoment(date, now.offsetMinutes);
    const days = moment ? calendarDaysFrom(now, moment.ms) : Infinity;
    return Math.abs(days) > MAX_ANNOTATED_DAYS ? date : `${date} (${describeDays(days)})`;
  });
}

/** Undefined for a text that is not JSON, or is too large or too deep to read. */
export function exactJsonOf(text: string): Json | undefined {
  try {
    return excessOf(text) ? undefined : parseExactJson(text);
  } catch {
    return undefined;
  }
}

/** One line in few tokens: `id=A1 legs=[{to=SFO date=2026-03-06 (in 5 days)}] note="two words"`. */
export function flatten(value: Json, now: Moment): string {
  return isJsonObject(value) ? flattenMembers(value, now) : flattenNested(value, now);
}

function flattenMembers(object: JsonObject, now: Moment): string {
  return membersOf(object)
    .map(([key, value]) => `${flattenNested(key, now)}=${flattenNested(value, now)}`)
    .join(" ");
}

function flattenNested(value: Json, now: Moment): string {
  if (typeof value === "string") {
    const annotated = annotateDates(value, now);
    return isPlainWord(value) ? annotated : quote(annotated);
  }
  if (value instanceof JsonNumber) return value.text;
  if (Array.isArray(value)) return `[${value.map((item) => flattenNested(item, now)).join(", ")}]`;
  return isJsonObject(value) ? `{${flattenMembers(value, now)}}` : String(value);
}
