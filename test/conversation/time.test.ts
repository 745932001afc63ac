import { expect, test } from "vitest";
import { dateOf, inZone, readNow } from "../../src/conversation/time.js";

test.each([
  ["2026-03-01T23:30:00-05:00", "2026-03-02T04:30:00.000Z", "2026-03-01"],
  ["2026-03-01T00:30+0530", "2026-02-28T19:00:00.000Z", "2026-03-01"],
  ["2026-03-01 23:30:00.123456+02", "2026-03-01T21:30:00.123Z", "2026-03-01"],
  ["2026-03-01T23:30:00", "2026-03-01T23:30:00.000Z", "2026-03-01"],
  ["2026-03-01", "2026-03-01T00:00:00.000Z", "2026-03-01"],
  [new Date("2026-03-01T23:30:00-05:00"), "2026-03-02T04:30:00.000Z", "2026-03-02"],
])("%s is the instant %s, on the day %s", (now, instant, day) => {
  expect([new Date(readNow(now).ms).toISOString(), dateOf(readNow(now))]).toEqual([instant, day]);
});

test.each([
  "",
  "tomorrow",
  "03/01/2026",
  "2026-02-30",
  "2026-03-01T25:00",
  "2026-03-01T10:00 EST",
  new Date(Number.NaN),
])("refuses %j", (now) => {
  expect(() => readNow(now)).toThrow("expected an ISO time");
});

test.each([
  ["2026-07-01T02:00:00Z", "America/New_York", "2026-07-01T02:00:00Z", -240],
  ["2026-07-01T02:00:00", "America/New_York", "2026-07-01T06:00:00Z", -240],
  ["2026-03-08T03:30:00", "America/New_York", "2026-03-08T07:30:00Z", -240],
  ["2026-07-01T02:00:00+09:00", "Asia/Kolkata", "2026-06-30T17:00:00Z", 330],
  ["2026-07-01T02:00:00", "UTC", "2026-07-01T02:00:00Z", 0],
])("%s in %s is %s", (now, zone, instant, offsetMinutes) => {
  expect(inZone(readNow(now), zone)).toEqual({ ms: Date.parse(instant), offsetMinutes });
});
