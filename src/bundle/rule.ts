import { InputError } from "../errors.js";

/** A question's id, which holds when that question did not fail, or several rules joined. */
export type Rule = string | { operator: "and" | "or"; operands: readonly Rule[] };

export const QUESTION_ID = /^(?!(?:and|or|not)$)[a-z]\w*$/i;
const MAX_DEPTH = 64;

/** Parses ids, `and`, `or` and brackets. `and` binds tighter. */
export function parseRule(text: string): Rule {
  const tokens = text.match(/\w+|\S/g) ?? [];
  let position = 0;
  const accept = (token: string): boolean => tokens[position]?.toLowerCase() === token && ++position > 0;
  const fail = (expected: string): never => {
    const found = position < tokens.length ? `"${tokens[position]}"` : "the end";
    const after = position > 0 ? ` after "${tokens[position - 1]}"` : "";
    throw new InputError(`expected ${expected}${after}, found ${found}`);
  };
  const joined = (operator: "and" | "or", operand: () => Rule): Rule => {
    const operands: [Rule, ...Rule[]] = [operand()];
    while (accept(operator)) operands.push(operand());
    return operands.length > 1 ? { operator, operands } : operands[0];
  };
  const expression = (depth: number): Rule => joined("or", () => joined("and", () => term(depth)));
  const term = (depth: number): Rule => {
    if (depth > MAX_DEPTH) throw new InputError(`brackets are nested more than ${MAX_DEPTH} deep`);
    if (accept("(")) {
      const inner = expression(depth + 1);
      return accept(")") ? inner : fail('"and", "or" or ")"');
    }
    const id = tokens[position] ?? "";
    if (!QUESTION_ID.test(id)) fail('a question id or "("');
    position++;
    return id;
  };
  const rule = expression(0);
  return position === tokens.length ? rule : fail('"and" or "or"');
}

export function idsOf(rule: Rule): string[] {
  return typeof rule === "string" ? [rule] : rule.operands.flatMap(idsOf);
}

export const ALWAYS_HOLDS: Rule = { operator: "and", operands: [] };

/** What is left of a rule once some questions are taken to pass. One of them in an `or` takes all its branches along. */
export function assumePassed(rule: Rule, passed: ReadonlySet<string>): Rule {
  if (typeof rule === "string") return passed.has(rule) ? ALWAYS_HOLDS : rule;
  const open = rule.operands.map((operand) => assumePassed(operand, passed)).filter((each) => each !== ALWAYS_HOLDS);
  const holds = open.length === 0 || (rule.operator === "or" && open.length < rule.operands.length);
  return holds ? ALWAYS_HOLDS : { operator: rule.operator, operands: open };
}

export function formatRule(rule: Rule): string {
  if (typeof rule === "string") return rule;
  const bracketed = (operand: Rule): string => (typeof operand === "string" ? operand : `(${formatRule(operand)})`);
  return rule.operands.map(rule.operands.length > 1 ? bracketed : formatRule).join(` ${rule.operator} `);
}

/** The failed questions that make the rule false, and so none when it holds. A satisfied `or` blames no branch. */
export function blame(rule: Rule, failed: ReadonlySet<string>): string[] {
  if (typeof rule === "string") return failed.has(rule) ? [rule] : [];
  const blamed = rule.operands.map((operand) => blame(operand, failed));
  return rule.operator === "or" && blamed.some((ids) => ids.length === 0) ? [] : blamed.flat();
}
