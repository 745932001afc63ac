// Parsers of plain text, most of them against an oracle.
import assert from "node:assert/strict";
import { formatRule, parseRule } from "../../src/bundle/rule.js";
import { jsonOrUndefined, readJsonOrLines } from "../../src/conversation/shape.js";
import { dateOf, inZone, readNow } from "../../src/conversation/time.js";
import { InputError } from "../../src/errors.js";
import { readDocuments, recordsOf } from "../../src/evaluation/readers/document.js";
import { withoutNonNumbers } from "../../src/evaluation/readers/non-numbers.js";
import { readPythonCalls } from "../../src/evaluation/readers/python-call.js";
import { annotateDates, flatten } from "../../src/gate/state/flatten.js";
import { withDateFacts } from "../../src/judge/format/date-facts.js";
import { parseExactJson, stringifyExactJson } from "../../src/judge/json.js";
import { encodeInput } from "../../src/sandbox/harness.js";
import { type Target, target } from "./mutator.js";

const NOW = readNow("2026-03-12T10:15:00-08:00");
const JSON_TEXTS = [
  '{"id":"A-1","n":[1.0,-2e3,9007199254740993],"2":{"on":"2026-03-03"}}',
  '[true, null, "a\\n\\u00e9\\"\\\\", {"__proto__": {"a": 0}}]',
];
const JSON_WORDS = [
  "true",
  "null",
  "1",
  "-0",
  "1e999",
  '"a"',
  ",",
  '"a":',
  "\\u00",
  "\\ud800",
  "//",
  "/**/",
  "[]",
  "{}",
];
const RECORD_TEXTS = [
  '[{"role":"user","content":"é"},{"role":"assistant"}]',
  '[{"messages":[]},[{"role":"user"}],{"id":1.5}]',
  '{"info":{},"simulations":[{"id":1},{"id":2}],"tasks":[]}',
];

/** Undefined where `read` refuses. */
function orRefusal<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

/** By rewriting, which shares nothing with the parser's descent. */
function isRule(text: string): boolean {
  const kindOf = (word: string): string => (/^(and|or)$/i.test(word) ? "1" : /^(?!not$)[a-z]/i.test(word) ? "0" : "?");
  let rest = text.replace(/\w+/g, kindOf).replace(/\s/g, "");
  while (/010|\(0\)/.test(rest)) rest = rest.replace(/010|\(0\)/g, "0");
  return rest === "0";
}

function python(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(python).join(", ")}]`;
  if (value === null || typeof value === "boolean") return value === null ? "None" : value ? "True" : "False";
  if (typeof value !== "object") return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, member]) => `${python(key)}: ${python(member)}`)}}`;
}
const PYTHON_VALUES = [{ a: [1, "b\n"] }, [-0.5, null]];

async function* inTwo(bytes: Buffer, at: number): AsyncGenerator<Buffer> {
  yield* [bytes.subarray(0, at), bytes.subarray(at)];
}

export const textTargets: Record<string, Target> = {
  rules: target(
    (m) => m.text(["a and (b or c)", "(a OR b_1) and ((c)) or d"], [" and x", " or y ", " not ", "(", ")", " "]),
    (text) => {
      const rule = orRefusal(() => parseRule(text));
      if (text.split("(").length <= 64) assert.equal(rule !== undefined, isRule(text));
      if (rule) assert.deepEqual(parseRule(formatRule(rule)), rule);
      return rule !== undefined;
    },
  ),

  "exact-json": target(
    (m) => m.text(JSON_TEXTS, JSON_WORDS),
    (text) => {
      const exact = orRefusal(() => parseExactJson(text));
      assert.deepEqual(exact === undefined ? undefined : JSON.parse(stringifyExactJson(exact)), jsonOrUndefined(text));
      if (exact !== undefined) assert.doesNotMatch(flatten(exact, NOW), /[\n\r\u2028]/);
      return exact !== undefined;
    },
  ),

  "derive-input": target(
    (m) => m.text(JSON_TEXTS, [...JSON_WORDS, "12345678901234567"]),
    (text) => {
      const results = [{ name: "", arguments: text, text, isError: false }];
      const input = encodeInput({ arguments: text, results, pending: [], now: { ...NOW, date: "" } });
      const { source = text } = JSON.parse(input).results[0];
      const rounded = (_: string, each: unknown): unknown =>
        /^-?\d{16,}$/.test(typeof each === "string" ? each : "") ? Number(each) : each;
      if (source === false) assert.equal(jsonOrUndefined(text), undefined);
      else assert.deepEqual(JSON.parse(source, rounded), JSON.parse(text, rounded));
      return source !== false;
    },
  ),

  "json-lines": target(
    (m) => m.text(['{"a":1}\r\n\r\n {"b":[2]}\n', '[\n{"a":"b"}\n]'], [...JSON_WORDS, "\n", "\n{}\n"]),
    (text) => {
      const [value, whole] = [orRefusal(() => readJsonOrLines(text)), jsonOrUndefined(text)];
      const lines = text.split(/[\r\n]/).filter((line) => line.trim());
      if (value !== undefined || whole !== undefined)
        assert.deepEqual(value, whole === undefined ? lines.map((line) => jsonOrUndefined(line.trim())) : whole);
      return value !== undefined;
    },
  ),

  "record-files": target(
    (m) => ({ text: Buffer.from(m.text(RECORD_TEXTS, JSON_WORDS)).toString(), cut: m.below(60) }),
    async ({ text, cut }) => {
      const records: unknown[] = [];
      for await (const record of readDocuments("f", inTwo(Buffer.from(text), cut)))
        records.push("value" in record ? record.value : undefined);
      const whole = jsonOrUndefined(text);
      // Of two lists under one key, JSON.parse keeps the last, and a stream has given the first already.
      const isRepeated = text.split('"simulations"').length > 2;
      // The streaming parser, which is a library's, can drop a U+FEFF inside a string.
      if (whole === undefined || isRepeated || text.includes("\ufeff")) return !records.includes(undefined);
      assert.equal(JSON.stringify(records), JSON.stringify(recordsOf("f", whole).map((each) => Object(each).value)));
    },
  ),

  "python-json": target(
    (m) => ({
      text: m.text(['[NaN,"a\\"NaN",-Infinity]\n{"b":Infinity,"c":-1}'], ["NaN", "-", "Inf"]),
      cut: m.below(50),
    }),
    async ({ text, cut }) => {
      const chunks: Buffer[] = [];
      for await (const chunk of withoutNonNumbers(inTwo(Buffer.from(text), cut))) chunks.push(chunk);
      const expected = text.replace(/("(?:[^"\\\n]|\\[^\n])*"?)|NaN|-?Infinity/g, (_, string) => string ?? "null");
      assert.deepEqual(Buffer.concat(chunks), Buffer.from(expected));
    },
  ),

  times: target(
    (m) =>
      m.text(
        ["2024-02-29T23:59:59.999+05:30", "2026-03-08 02:30", "9999-12-31T00:00Z", "0001-01-01"],
        [..."0123456789"],
      ),
    (text) => {
      assert.equal(
        annotateDates(text, NOW).replace(/ \((in \d+ days|\d+ days ago|yesterday|today|tomorrow)\)/g, ""),
        text,
      );
      withDateFacts(`${text}, May 1, 2026`);
      const moment = readNow(text);
      assert.equal(dateOf(moment), text.trim().slice(0, 10));
      if (/T.*(Z|[+-]\d\d:\d\d)$/.test(text)) assert.equal(moment.ms, Date.parse(text.trim()));
      assert.ok(Math.abs(inZone(moment, "America/Chicago").ms - moment.ms) < 86_400_000);
    },
  ),

  "python-calls": target(
    (m) => {
      if (m.random() < 0.7)
        return { text: m.text(["f(a='b\\x41', 2)", "[a.b(c=(1,-2)), d()]", 'f(r"\\d", {1:None})']) };
      const value = m.value(PYTHON_VALUES);
      return { text: `f(a=${python(value)})`, expected: [{ name: "f", arguments: { a: value } }] };
    },
    ({ text, expected }) => {
      const calls = orRefusal(() => readPythonCalls(text));
      if (expected) assert.deepEqual(calls, expected);
      return calls !== undefined;
    },
  ),
};
