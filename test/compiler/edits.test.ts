import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { ANSWERS, desk, POLICY, scriptedLlm, textsIn } from "./desk.js";

const [RENEW, CODE] = ["tools/renew.yaml", "tools/renew.js"];
const LONGER = POLICY.replace("# Loans\n", "# Loans\n\nGreet the reader.\n");

/** The answers for the policy with two more lines at its top. */
function movedDown(changes = {}) {
  const moved = JSON.parse(JSON.stringify(ANSWERS), (key, value) =>
    key === "lines" ? value.map((n) => n + 2) : value,
  );
  return scriptedLlm({ ...moved, ...changes, renew: { ...moved.renew, ...changes.renew } });
}

async function compiled(options = {}) {
  const made = desk();
  await made.compile(options);
  return made;
}

test("edits of every kind, and comments, survive an unchanged compile byte for byte", async () => {
  const { compile, edit, out } = await compiled({ checklist: true });
  edit(RENEW, "text: Is it named?", "text: Did they name it? # legal's wording");
  edit(RENEW, "text: Nobody waits.", "text: Nobody waits.\n    disabled: true");
  edit(RENEW, "rule: asked and named", "rule: asked or named");
  edit(CODE, "> 0", "> 1");
  edit("checklist.yaml", "Reset it.", "Send a reset link.");
  edit("bundle.yaml", "tools:", "time_zone: Europe/Oslo\ntools:");
  writeFileSync(join(out, "cases/mine.yaml"), "cases: []\n");
  const before = textsIn(out);
  for (const _ of [1, 2]) {
    expect((await compile()).usage.asked).toBe(0);
    expect(textsIn(out)).toEqual(before);
  }
});

test("under a changed policy, edits are kept with their lines renumbered, and the rest is summarised", async () => {
  const { compile, edit, policy, read } = await compiled();
  edit(RENEW, "text: Is it named?", "text: Is it named? # too strict\n    disabled: true");
  edit(
    RENEW,
    "rule: asked and named",
    "  - { id: adult, text: Adult?, bad_if: no, lines: [6] }\nrule: asked and named and adult",
  );
  writeFileSync(policy, LONGER);
  const questions = [
    { id: "asked", text: "Did they say yes?", bad_if: "no", lines: [6] },
    { id: "greeted", text: "Greeted?", bad_if: "no", lines: [3] },
  ];
  const llm = movedDown({ renew: { questions, rule: "asked and greeted" } });
  const { changes, policyChanges } = await compile({ llm });
  const document = parse(read(RENEW));
  expect(document.questions.map(({ id, lines, disabled }) => [id, lines[0], disabled])).toEqual([
    ["asked", 6, undefined],
    ["greeted", 3, undefined],
    ["named", 6, true],
    ["adult", 8, undefined],
  ]);
  expect(document.rule.split(" and ").sort()).toEqual(["adult", "asked", "greeted", "named"]);
  expect(read(RENEW)).toContain("# too strict");
  expect(policyChanges).toEqual({ added: [3], removed: [] });
  expect(changes.filter(({ item }) => /questions|violations/.test(item))).toEqual([
    { item: `${RENEW} questions.asked`, change: "changed" },
    { item: `${RENEW} questions.greeted`, change: "added" },
    { item: `${RENEW} questions.named`, change: "kept" },
    { item: `${RENEW} questions.adult`, change: "kept" },
  ]);
  expect(llm.asked.find(({ task }) => task === "renew").prompt).toContain("question named: Is it named?");
  expect((await compile({ llm })).usage.asked).toBe(0);
  expect(parse(read(RENEW))).toEqual(document);
});

test("a deleted question stays deleted, even inside a new `or`", async () => {
  const { compile, edit, policy, read } = await compiled();
  edit(RENEW, / {2}- id: named.*/s, "rule: asked\n");
  writeFileSync(policy, LONGER);
  await compile({ llm: movedDown({ renew: { rule: "asked and (named or asked)" } }) });
  expect(parse(read(RENEW))).toMatchObject({ questions: [{ id: "asked" }], rule: "asked" });
});

test("edited code keeps its helpers, violations and cases, and is marked for review; deleting it gives it back", async () => {
  const { compile, edit, policy, read, out } = await compiled();
  edit(CODE, "It is reserved.", "Someone is waiting.");
  const before = textsIn(out);
  writeFileSync(policy, LONGER);
  const other = { ...ANSWERS.waive, questions: [], rule: "" };
  const llm = movedDown({ helpers: { code: "const other = 1;" }, renew: other });
  const { changes, tests } = await compile({ llm });
  for (const file of [CODE, "shared.js", "cases/renew.yaml"]) expect(read(file)).toBe(before[file]);
  expect(parse(read(RENEW)).violations).toEqual([{ id: "reserved", text: "Nobody waits.", lines: [5] }]);
  expect(changes).toContainEqual({ item: CODE, change: "review" });
  expect([tests.passed, tests.failed]).toEqual([3, 0]);

  rmSync(join(out, CODE));
  await compile({ llm });
  expect([read(CODE).trim(), read("shared.js")]).toEqual([other.code, "const other = 1;\n"]);
  expect(parse(read(RENEW)).violations).toEqual([]);
});

test("code that was switched off stays off, and an edit on a reworded line is marked for review", async () => {
  const { compile, edit, policy, read } = await compiled();
  edit(RENEW, "violations:", "derive: false\nviolations:");
  edit(RENEW, "Is it named?", "Was it named?");
  writeFileSync(policy, POLICY.replace("Ask before", "Ask twice before"));
  const { changes, tests } = await compile();
  expect(parse(read(RENEW)).derive).toBe(false);
  expect(changes).toContainEqual({ item: `${RENEW} questions.named`, change: "review" });
  expect(tests.unenforced.map(({ line }) => line)).toContain(3);
});

test("a tool that stops being a write loses its files, unless they hold edits", async () => {
  const { compile, edit, out } = await compiled();
  edit("tools/waive.yaml", "Is it ill?", "Ill?");
  const before = textsIn(out);
  const llm = scriptedLlm({ renew: ANSWERS.waive });
  await expect(compile({ llm, roles: { read: ["waive"] } })).rejects.toThrow("tools/waive.yaml has your edits");
  expect(textsIn(out)).toEqual(before);
  edit("tools/waive.yaml", "Ill?", "Is it ill?");
  await compile({ llm, roles: { read: ["waive"] } });
  expect(["tools/waive.js", "cases/waive.yaml", "shared.js"].filter((file) => existsSync(join(out, file)))).toEqual([]);
});

test("a broken edit, or one saved in mid-compile, is never overwritten", async () => {
  const { compile, edit, policy, read } = await compiled();
  edit(RENEW, "bad_if: no", "bad_if: maybe");
  await expect(compile()).rejects.toThrow("questions[0].bad_if");
  edit(RENEW, "bad_if: maybe", "bad_if: no");
  writeFileSync(policy, LONGER);
  const survey = () => {
    edit(RENEW, "Is it named?", "Late?");
    return ANSWERS.survey;
  };
  await expect(compile({ llm: movedDown({ survey }) })).rejects.toThrow("changed during the compile");
  expect(read(RENEW)).toContain("Late?");
});

test("the policy can be edited inside the bundle, and CRLF is no edit", async () => {
  const { compile, out, read } = await compiled();
  for (const [file, text] of Object.entries(textsIn(out)))
    writeFileSync(join(out, file), text.replaceAll("\n", "\r\n"));
  writeFileSync(join(out, "policy.md"), LONGER);
  const { changes } = await compile({ llm: movedDown(), policy: join(out, "policy.md") });
  expect(changes).toEqual([]);
  expect(parse(read(RENEW)).violations[0].lines).toEqual([5]);
});
