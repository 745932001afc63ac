import * as fc from "fast-check";
import { expect, test } from "vitest";
import { blame, parseRule } from "../../src/bundle/rule.js";

const IDS = ["a", "b", "c", "d"];
const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 5 },
    fc.constantFrom(...IDS),
    tie("expression").map((inner) => `(${inner})`),
    fc.tuple(tie("expression"), fc.constantFrom(" and ", " or "), tie("expression")).map((parts) => parts.join("")),
  ),
}));

test("a rule agrees with JavaScript's && and || on every row of its truth table", async () => {
  const agrees = (text) => {
    const holds = new Function(...IDS, `return ${text.replaceAll("and", "&&").replaceAll("or", "||")}`);
    for (let row = 0; row < 2 ** IDS.length; row++) {
      const passed = IDS.map((_, bit) => Boolean((row >> bit) & 1));
      const failed = new Set(IDS.filter((_, bit) => !passed[bit]));
      const blamed = blame(parseRule(text), failed);
      expect(blamed.length === 0).toBe(holds(...passed));
      expect(blamed.filter((id) => !failed.has(id))).toEqual([]);
      // Putting right what is blamed is enough.
      expect(holds(...IDS.map((id, bit) => passed[bit] || blamed.includes(id)))).toBe(true);
    }
  };
  await fc.assert(fc.property(expression, agrees), { seed: 1, numRuns: 200 });
});

test("a failed branch of a satisfied `or` is not blamed", () => {
  expect(blame(parseRule("a AND (b or c)"), new Set(["a", "b"]))).toEqual(["a"]);
});

test.each([
  ["", 'expected a question id or "(", found the end'],
  ["a and", 'after "and", found the end'],
  ["a b", 'expected "and" or "or" after "a", found "b"'],
  ["(a or b", 'or ")" after "b"'],
  ["a)", 'found ")"'],
  ["not a", 'found "not"'],
  ["a && b", 'found "&"'],
  ["(".repeat(100_000), "nested more than"],
])("refuses a rule with bad syntax (%#)", (text, reason) => {
  expect(() => parseRule(text)).toThrow(reason);
});
