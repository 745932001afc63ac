import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { coverageOf } from "../../src/bundle/coverage.js";
import { assumePassed, blame, formatRule, parseRule } from "../../src/bundle/rule.js";
import { openGate } from "../../src/gate/create.js";
import { editedBundle, messages, now, propose, refund } from "../gate/fixtures.js";

const [MANIFEST, YAML, CODE] = ["bundle.yaml", "tools/refund_order.yaml", "tools/refund_order.js"];
const CHECKS = `arguments: [amount]
questions:
  - { id: agreed, text: Agreed?, bad_if: no, lines: [10] }
  - { id: clearance, text: Clearance?, bad_if: yes, lines: [8] }
  - { id: damaged, text: Damaged?, bad_if: no, lines: [8] }
rule: agreed and (clearance or damaged)
violations:
  - { id: fee, text: The fee is kept., lines: [6, 7] }
`;

async function gateWith(checks, id = "fee", manifest = (text) => text) {
  const code = `const derive = () => ({ violations: [{ id: "${id}", text: "No." }] });`;
  const bundle = editedBundle({ [YAML]: checks, [CODE]: code, [MANIFEST]: manifest });
  const gate = await openGate({ bundle, judge: false }, undefined as never);
  onTestFinished(() => gate.close());
  const lines = (status) => coverageOf(gate.bundle as never).flatMap((c) => (c.status === status ? c.line : []));
  return { lines, verdict: await gate.check({ messages, proposal: propose(refund(1)), now }) };
}

test("a violation cites the lines of its kind, and those lines are enforced", async () => {
  const { lines, verdict } = await gateWith(CHECKS);
  expect(verdict.findings[0].policyLines.map(({ line }) => line)).toEqual([6, 7]);
  expect([lines("enforced"), lines("unenforced")]).toEqual([
    [6, 7, 8, 10],
    [3, 5],
  ]);
});

test("a violation with no lines and no kind is an error", async () => {
  const { verdict } = await gateWith(CHECKS, "other");
  expect(verdict.outcome).toBe("error");
  expect(verdict.findings[0].text).toMatch(/"other" cites no lines/);
});

test("disabled checks flag nothing, and leave their lines and their whole `or` unenforced", async () => {
  const disabled = CHECKS.replace("[6, 7]", "[6, 7], disabled: true").replace("Damaged?", "Damaged?, disabled: true");
  const { lines, verdict } = await gateWith(disabled);
  expect(verdict.outcome).toBe("pass");
  expect(lines("enforced")).toEqual([10]);
});

test("the manifest names background lines, and tools that no call has tested", async () => {
  const manifest = (text) =>
    `${text.replace("policy:", "policy:\n  background: [3]")}tested_calls: { refund_order: 0 }`;
  const { lines, verdict } = await gateWith(CHECKS, "fee", manifest);
  expect(lines("unenforced")).toEqual([5]);
  expect(verdict.notes).toEqual([expect.stringMatching(/refund_order.*shadow mode first/)]);
});

test("assuming that questions pass, or writing a rule out, changes no verdict", async () => {
  const id = fc.constantFrom("a", "b", "c", "d");
  const { rule } = fc.letrec((tie) => ({
    rule: fc.oneof(
      { maxDepth: 4 },
      id,
      fc.record({
        operator: fc.constantFrom("and", "or"),
        operands: fc.array(tie("rule"), { minLength: 1, maxLength: 3 }),
      }),
    ),
  }));
  const agrees = (rule, failed, passed) => {
    const expected = blame(rule, new Set(failed.filter((each) => !passed.includes(each))));
    expect(blame(assumePassed(rule, new Set(passed)), new Set(failed))).toEqual(expected);
    expect(blame(parseRule(formatRule(rule)), new Set(failed))).toEqual(blame(rule, new Set(failed)));
  };
  await fc.assert(fc.property(rule, fc.array(id), fc.array(id), agrees), { seed: 7, numRuns: 500 });
});
