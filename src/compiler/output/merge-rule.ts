// A rule is merged as the set of its terms: the things that it requires, all at once.
import { assumePassed, formatRule, idsOf, parseRule, type Rule } from "../../bundle/rule.js";
import type { Edits } from "./edits.js";

function operandsOf(rule: Rule, operator: "and" | "or"): Rule[] {
  const isJoined = typeof rule !== "string" && (rule.operator === operator || rule.operands.length === 1);
  return isJoined ? rule.operands.flatMap((each) => operandsOf(each, operator)) : [rule];
}

/** The same for any order of the operands. */
function keyOf(rule: Rule): string {
  if (typeof rule === "string") return rule;
  return `(${operandsOf(rule, rule.operator).map(keyOf).sort().join(` ${rule.operator} `)})`;
}

function termsOf(text: string | undefined, passed: ReadonlySet<string> = new Set()): Map<string, Rule> {
  const terms = text ? operandsOf(assumePassed(parseRule(text), passed), "and") : [];
  return new Map(terms.map((term) => [keyOf(term), term]));
}

const keysOf = (terms: Map<string, Rule>): Map<string, string> => new Map([...terms.keys()].map((key) => [key, key]));

/** The ids of the questions that people have touched. */
export type Touched = Record<"deleted" | "disabled" | "edited", ReadonlySet<string>>;

export function mergeRule(
  edits: Edits,
  group: string,
  present: string | undefined,
  made: string | undefined,
  { deleted, disabled, edited }: Touched,
): string | undefined {
  const [theirs, proposed, ours] = [termsOf(present), termsOf(made), termsOf(made, deleted)];
  const removed = edits.deletedFrom(group, theirs);
  const picked = edits.pickEach(group, keysOf(theirs), keysOf(ours));
  const termAt = (key: string): Rule => (theirs.get(key) ?? ours.get(key)) as Rule;
  const names = (term: Rule, ids: ReadonlySet<string>): boolean => idsOf(term).some((id) => ids.has(id));

  // Where both have reworked one term, requiring the two together would undo the person's exception.
  const contested = new Set(removed.filter((key) => !proposed.has(key)).flatMap((key) => idsOf(parseRule(key))));
  for (const [key, term] of [...proposed, ...ours].filter(([key]) => !theirs.has(key) && !removed.includes(key))) {
    if (names(term, contested)) picked.delete(key);
    if ([contested, deleted, disabled].some((ids) => names(term, ids))) edits.withhold(`${group}.${key}`);
  }

  // An edited question keeps its place in the rule, where the compiler has none for it.
  const named = new Set([...picked.keys()].map(termAt).flatMap(idsOf));
  const orphans = edited.difference(named);
  for (const [key, term] of theirs) if (names(term, orphans)) picked.set(key, edits.hold(`${group}.${key}`, key));

  if (picked.size === theirs.size && [...theirs.keys()].every((key) => picked.has(key))) return present;
  return formatRule({ operator: "and", operands: [...picked.keys()].map(termAt) }) || undefined;
}
