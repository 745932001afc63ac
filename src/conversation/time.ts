import { InputError } from "../errors.js";

/** An instant, and the offset from UTC in which its calendar days are counted. The host's zone never enters. */
export interface Moment {
  ms: number;
  offsetMinutes: number;
  /** It was written without an offset, so the one above is assumed. */
  isWallClock?: boolean;
}

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

/** An ISO 8601 date, with or without a time and an offset. */
export const ISO_TIME =
  /(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(?:(Z)|([+-])([01]\d)(?::?([0-5]\d))?(?![\d:]))?)?/;
const ONLY_ISO_TIME = new RegExp(`^${ISO_TIME.source}$`, "i");

function minutesOf(sign?: string, hours?: string, minutes = "0"): number | undefined {
  return sign ? Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) : undefined;
}

/** A text without an offset is read in `defaultOffset`. */
export function parseMoment(text: string, defaultOffset: number): Moment | undefined {
  const [, date, time = "00:00", utc, sign, hours, minutes] = ONLY_ISO_TIME.exec(text) ?? [];
  const wallClock = new Date(`${date}T${time}Z`);
  // Date turns February 30 into March 1.
  if (!date || !wallClock.toJSON()?.startsWith(date)) return undefined;
  const offsetMinutes = utc ? 0 : (minutesOf(sign, hours, minutes) ?? defaultOffset);
  return { ms: wallClock.getTime() - offsetMinutes * MINUTE_MS, offsetMinutes, isWallClock: !utc && !sign };
}

/** A Date, the clock and a text without an offset are all in UTC, until `inZone` says otherwise. */
export function readNow(now: Date | string = new Date()): Moment {
  const moment = parseMoment(String(now instanceof Date ? now.toJSON() : now).trim(), 0);
  if (moment) return moment;
  throw new InputError(`now: expected an ISO time such as 2026-03-01T09:30:00-05:00, and got "${now}"`);
}

const zoneFormats = new Map<string, Intl.DateTimeFormat>();

/** The offset of an IANA time zone at an instant. Throws a RangeError for an unknown zone. */
export function offsetIn(timeZone: string, ms: number): number {
  const format = zoneFormats.get(timeZone) ?? new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  zoneFormats.set(timeZone, format);
  const [, sign, hours, minutes] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(ms)) ?? [];
  return minutesOf(sign, hours, minutes) ?? 0;
}

/** The same instant in a zone or, for a time that was written without an offset, the same wall clock. */
export function inZone(moment: Moment, timeZone: string | undefined): Moment {
  if (!timeZone) return moment;
  const wallClock = wallClockOf(moment).getTime();
  const nearby = wallClock - offsetIn(timeZone, wallClock) * MINUTE_MS;
  const ms = moment.isWallClock ? wallClock - offsetIn(timeZone, nearby) * MINUTE_MS : moment.ms;
  return { ms, offsetMinutes: offsetIn(timeZone, ms) };
}

/** A Date whose UTC fields show the moment's own wall clock. */
export function wallClockOf({ ms, offsetMinutes }: Moment): Date {
  return new Date(ms + offsetMinutes * MINUTE_MS);
}

export function dateOf(moment: Moment): string {
  return wallClockOf(moment).toISOString().slice(0, 10);
}

export function calendarDaysFrom(now: Moment, ms: number): number {
  const dayOf = (instant: number): number => Math.floor((instant + now.offsetMinutes * MINUTE_MS) / DAY_MS);
  return dayOf(ms) - dayOf(now.ms);
}
