// A bundle is shared and committed, so it must hold neither the policy's sentences nor anyone's records.
import type { Policy } from "../bundle/policy.js";
import type { Tools } from "../conversation/tools.js";
import { wordsOf } from "../gate/identifiers.js";

const QUOTE_WORDS = 8;
/** An e-mail address, or six or more characters with three digits among them. */
const PARTICULAR = /[\w.+-]{1,64}@[\w-]+\.[\w.-]*\w|\b(?=(?:[a-z_]*\d){3})\w{6,}/gi;
const TIME = /\d{4}-\d\d-\d\d(?:T[\d:.]+Z?)?/g;
/** Such as 100000 or 123456, which anyone would make up. */
const PLAIN_NUMBER = /^\d{1,3}0+$|^(\d)\1+$|^123456/;

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

function runsOf(text: string): string[] {
  const words = wordsOf(text).trim().split(" ");
  return words.slice(QUOTE_WORDS - 1).map((_, start) => words.slice(start, start + QUOTE_WORDS).join(" "));
}

const particularsIn = (text: string): string[] => text.replace(TIME, " ").match(PARTICULAR) ?? [];

/** What an answer has copied from the policy, or from the recorded data in its prompt. */
export function borrowings(answer: unknown, recorded: string, policy: Policy, tools: Tools): string[] {
  const quotable = new Set(runsOf(policy.lines.join("\n")));
  const texts = stringsIn(answer);
  const quotes = texts.flatMap((text) => runsOf(text).find((run) => quotable.has(run)) ?? []);
  const known = new Set(particularsIn([...policy.lines, JSON.stringify([...tools])].join("\n")));
  const personal = new Set(particularsIn(recorded).filter((word) => !known.has(word) && !PLAIN_NUMBER.test(word)));
  const copies = texts.flatMap(particularsIn).filter((word) => personal.has(word));
  return [
    ...[...new Set(quotes)].map((run) => `"${run}" is the policy's wording. Use your own.`),
    ...[...new Set(copies)].map((word) => `${word} is from the recorded data. Invent another value.`),
  ];
}
