import { InputError } from "../errors.js";

/** An instant, and the offset from UTC in which its calendar days are counted. The host's zone never enters. */
export interface Moment {
  ms: number;
  offsetMinutes: number;
}

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

/** An ISO 8601 date, with or without a time and an offset. */
export const ISO_TIME =
  /(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(?:(Z)|([+-])([01]\d)(?::?([0-5]\d))?(?![\d:]))?)?/;
const ONLY_ISO_TIME = new RegExp(`^${ISO_TIME.source}$`, "i");

/** A text without an offset is read in `defaultOffset`. */
export function parseMoment(text: string, defaultOffset: number): Moment | undefined {
  const [, date, time = "00:00", utc, sign, hours, minutes = "0"] = ONLY_ISO_TIME.exec(text) ?? [];
  const wallClock = new Date(`${date}T${time}Z`);
  // Date turns February 30 into March 1.
  if (!date || !wallClock.toJSON()?.startsWith(date)) return undefined;
  const written = sign ? Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) : undefined;
  const offsetMinutes = utc ? 0 : (written ?? defaultOffset);
  return { ms: wallClock.getTime() - offsetMinutes * MINUTE_MS, offsetMinutes };
}

/** A Date, the clock and a text without an offset all count their days in UTC. */
export function readNow(now: Date | string = new Date()): Moment {
  const moment = parseMoment(String(now instanceof Date ? now.toJSON() : now).trim(), 0);
  if (moment) return moment;
  throw new InputError(`now: expected an ISO time such as 2026-03-01T09:30:00-05:00, and got "${now}"`);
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
