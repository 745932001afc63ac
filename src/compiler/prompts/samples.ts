// Shows the model what each tool returns, which no tool definition says.

import type { ToolResult } from "../../conversation/message.js";
import { isRecord, jsonOrUndefined } from "../../conversation/shape.js";
import { shorten } from "../../text.js";
import type { LoggedCall } from "../logs.js";

const MAX_SHAPES = 3;
const MAX_ERRORS = 10;
const MAX_ITEMS = 3;
const MAX_VALUES = 10;
const MAX_FIELDS = 100;
const MAX_LENGTH = 2500;
const MAX_DEPTH = 12;
const PERSONAL_FIELD = /name|address|street|city|id$/i;

/** A map from ids to records is as long as a list, and as repetitive. */
const isIndex = (value: object): boolean => Object.keys(value).every((key) => /\d/.test(key));

function abridge(value: unknown, depth = 0): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (depth === MAX_DEPTH) return "…";
  if (Array.isArray(value)) return value.slice(0, MAX_ITEMS).map((item) => abridge(item, depth + 1));
  const entries = Object.entries(value).slice(0, isIndex(value) ? MAX_ITEMS : undefined);
  return Object.fromEntries(entries.map(([key, member]) => [key, abridge(member, depth + 1)]));
}

/** Every value with the name of its field. The result itself has the name "". */
function* leavesOf(value: unknown, field = "", depth = 0): Generator<[string, unknown]> {
  if (depth === MAX_DEPTH) return;
  if (Array.isArray(value)) for (const item of value) yield* leavesOf(item, field, depth + 1);
  else if (!isRecord(value)) yield [field, value];
  else for (const [key, member] of Object.entries(value)) yield* leavesOf(member, key, depth + 1);
}

const contentOf = (text: string): unknown => jsonOrUndefined(text) ?? text;

/** On one line, and as JSON where it is JSON, so that no text in it can pass for the prompt's own. */
export const oneLine = (text: string, limit: number): string => shorten(JSON.stringify(contentOf(text)), limit);

export const errorKind = (text: string): string => shorten(text.replace(/\S*\d\S*/g, "#"), 80);

/** The results that show the most fields between them. */
function richest(results: readonly ToolResult[]): ToolResult[] {
  const fieldsOf = ({ text }: ToolResult): string[] =>
    [...leavesOf(abridge(contentOf(text)))].map(([field, value]) => `${field} ${value === null || typeof value}`);
  let unshown = results.map((result) => ({ result, fields: [...new Set(fieldsOf(result))] }));
  const picked: ToolResult[] = [];
  while (picked.length < MAX_SHAPES && unshown.length > 0) {
    const best = unshown.reduce((most, next) => (next.fields.length > most.fields.length ? next : most));
    picked.push(best.result);
    unshown = unshown
      .map(({ result, fields }) => ({ result, fields: fields.filter((field) => !best.fields.includes(field)) }))
      .filter(({ fields }) => fields.length > 0);
  }
  return picked;
}

/** Fields such as a status, whose exact spellings code has to know. */
function vocabulary(results: readonly ToolResult[]): Record<string, string[]> {
  const seen = new Map<string, Set<string>>();
  for (const text of new Set(results.map(({ text }) => text))) {
    for (const [field, value] of leavesOf(contentOf(text))) {
      if (typeof value === "string" && !PERSONAL_FIELD.test(field))
        seen.set(field, (seen.get(field) ?? new Set()).add(value));
    }
  }
  const isWord = (value: string): boolean => value.length <= 40 && !/[\d@]/.test(value);
  const closed = [...seen].filter(([, values]) => values.size <= MAX_VALUES && [...values].every(isWord));
  return Object.fromEntries(
    closed.slice(0, MAX_FIELDS).map(([field, values]) => [field || "(the whole result)", [...values].sort()]),
  );
}

export function describeResults(calls: readonly LoggedCall[]): string[] {
  const results = calls.flatMap(({ result }) => result ?? []);
  const successes = results.filter(({ isError }) => !isError);
  const errors = new Map(results.filter(({ isError }) => isError).map(({ text }) => [errorKind(text), text]));
  const words = vocabulary(successes);
  return [
    ...richest(successes).map(({ call, text }) => {
      const abridged = shorten(JSON.stringify(abridge(contentOf(text))), MAX_LENGTH);
      return `Called with ${oneLine(call?.arguments ?? "{}", 600)}, it returned ${abridged}`;
    }),
    ...(Object.keys(words).length > 0
      ? [`Values seen in some fields (there may be others): ${JSON.stringify(words)}`]
      : []),
    ...[...errors.values()].slice(0, MAX_ERRORS).map((text) => `An error that it returned: ${oneLine(text, 200)}`),
  ];
}
