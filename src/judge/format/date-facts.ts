import { InputError } from "../../errors.js";
import { isJsonObject, type Json, membersOf } from "../json.js";
import { flatten } from "./flatten.js";

const MAX_DATES = 128;
const DAY_MS = 86_400_000;
const MONTHS = "January February March April May June July August September October November December".split(" ");
const DATE = new RegExp(
  `(?<![\\p{L}\\p{N}_])(?:(${MONTHS.join("|")}) (\\d\\d?), (\\d{4})|\\d{4}-\\d\\d-\\d\\d)(?![\\p{L}\\p{N}_])`,
  "gu",
);

/** Kev's optional preprocessing: the state gains the number of days between every two of its dates. */
export function withDateFacts(state: Json): Json {
  const dates = [...datesIn(flatten(state))];
  if (dates.length < 2) return state;
  if (dates.length > MAX_DATES) throw new InputError(`date facts cover at most ${MAX_DATES} different dates`);
  const facts = dates
    .flatMap(([first, from], i) => dates.slice(i + 1).map(([later, to]) => `${later} is ${gap(to - from)} ${first}.`))
    .join(" ");
  if (Array.isArray(state)) return [...state, { date_facts: facts }];
  if (isJsonObject(state)) return new Map([...membersOf(state), ["date_facts", facts]]);
  return `${state}\n\ndate_facts: ${facts}`;
}

function datesIn(text: string): Map<string, number> {
  const days = new Map<string, number>();
  const pad = (value: unknown): string => String(value).padStart(2, "0");
  for (const [written, month, day, year] of text.matchAll(DATE)) {
    const iso = month ? `${year}-${pad(MONTHS.indexOf(month) + 1)}-${pad(day)}` : written;
    const date = new Date(iso);
    if (date.toJSON()?.startsWith(iso) && date.getUTCFullYear() > 0) days.set(written, date.getTime() / DAY_MS);
  }
  return days;
}

function gap(days: number): string {
  if (days === 0) return "the same day as";
  return `${Math.abs(days)} ${Math.abs(days) === 1 ? "day" : "days"} ${days > 0 ? "after" : "before"}`;
}
