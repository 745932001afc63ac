import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { scratchFile } from "../gate/fixtures.js";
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
    ["named", 6, true],
    ["adult", 8, undefined],
    ["greeted", 3, undefined],
  ]);
  expect(document.rule.split(" and ").sort()).toEqual(["adult", "asked", "greeted", "named"]);
  expect(read(RENEW)).toContain("# too strict");
  expect(policyChanges).toEqual({ added: [3], removed: [] });
  expect(changes.filter(({ item }) => /questions|violations/.test(item))).toEqual([
    { item: `${RENEW} questions.asked`, change: "changed" },
    { item: `${RENEW} questions.named`, change: "review" },
    { item: `${RENEW} questions.adult`, change: "kept" },
    { item: `${RENEW} questions.greeted`, change: "added" },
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

const WAIVE = "tools/waive.yaml";
const question = (id) => ({ id, text: `Is it ${id}?`, bad_if: "no", lines: [5] });
const surveyed = (changes) => ({ survey: { ...ANSWERS.survey, ...changes } });
const withRole = (tool, role) =>
  surveyed({ tools: ANSWERS.survey.tools.map((each) => (each.name === tool ? { ...each, role } : each)) });

/** Adds a line to the policy's end, so that every prompt is asked again. */
function askedAgain({ compile, policy }, answers = {}, options = {}) {
  appendFileSync(policy, "And one more thing.\n");
  return compile({ llm: scriptedLlm(answers), ...options });
}

test("an exception added to an `or` is not undone when the compiler reorders or reworks that term", async () => {
  const made = await compiled();
  made.edit(WAIVE, "rule: ill or closed", `  - ${JSON.stringify(question("moved"))}\nrule: ill or closed or moved`);
  const reordered = await askedAgain(made, { waive: { ...ANSWERS.waive, rule: "closed or ill" } });
  expect(reordered.changes.filter(({ change }) => change === "withheld")).toEqual([]);
  const questions = ["ill", "closed", "strike"].map(question);
  const { changes } = await askedAgain(made, {
    waive: { ...ANSWERS.waive, questions, rule: "ill or closed or strike" },
  });
  expect(parse(made.read(WAIVE)).rule).toBe("ill or closed or moved");
  expect(changes).toContainEqual({ item: `${WAIVE} rule.(closed or ill or strike)`, change: "withheld" });
});

test("a renamed question's edit is marked for review, and comments and aliases outlast what they stood by", async () => {
  const made = await compiled();
  made.edit(WAIVE, "Is it ill?", "Is it ill?\n    disabled: true");
  made.edit(RENEW, /lines: \[4\](.*)lines: \[4\]/s, "lines: &ask [4] # see legal$1lines: *ask");
  made.edit("bundle.yaml", "read: [get_loan]", "read:\n    - get_loan # harmless");
  const waive = { ...ANSWERS.waive, questions: ["sick", "closed"].map(question), rule: "sick or closed" };
  const renew = { ...ANSWERS.renew, questions: ANSWERS.renew.questions.slice(1), rule: "named" };
  const { changes } = await askedAgain(made, { waive, renew }, { roles: { read: ["call_librarian"] } });
  expect(changes).toContainEqual({ item: `${WAIVE} questions.ill`, change: "review" });
  expect(parse(made.read(RENEW)).questions).toEqual(renew.questions);
  expect(made.read(RENEW)).toContain("# see legal");
  expect(made.read("bundle.yaml")).toContain("- get_loan # harmless");
});

test("background is merged line by line, and a reworded line is a clause again", async () => {
  const { compile, edit, policy, read } = await compiled({ llm: scriptedLlm(surveyed({ background: [1, 4] })) });
  edit("bundle.yaml", "[1, 4]", "[1, 6, 7]");
  writeFileSync(policy, LONGER.replace("Be kind", "Never lend maps"));
  const { tests } = await compile({ llm: movedDown(surveyed({ background: [1, 3, 6] })) });
  expect(parse(read("bundle.yaml")).policy.background).toEqual([1, 3, 9]);
  expect(tests.unenforced).toEqual([{ line: 8, text: "Never lend maps." }]);
});

test("the LLM can neither make a write a read, nor outvote a choice with which it once agreed", async () => {
  const made = await compiled({ roles: { read: ["get_loan"] }, checklist: true, giveUp: ["librarian"] });
  const before = parse(made.read("bundle.yaml")).tools;
  for (const answers of [withRole("waive", "read"), withRole("get_loan", "handoff"), surveyed({ give_up: ["no"] })]) {
    expect((await askedAgain(made, answers)).giveUp).toEqual(["librarian"]);
    expect(parse(made.read("bundle.yaml")).tools).toEqual(before);
  }
});

test("a write made a read in the manifest loses its files, unless one holds so much as a comment", async () => {
  const { compile, edit, out } = await compiled();
  edit("bundle.yaml", "[renew, waive]", "[renew]");
  edit("bundle.yaml", "[get_loan]", "[get_loan, waive]");
  const llm = scriptedLlm({ renew: ANSWERS.waive });
  for (const added of ["# mine\n", "derive: false\n"]) {
    edit(WAIVE, "arguments", `${added}arguments`);
    await expect(compile({ llm })).rejects.toThrow("tools/waive.yaml has your edits");
    edit(WAIVE, added, "");
  }
  await compile({ llm });
  expect(Object.keys(textsIn(out)).filter((file) => file.includes("waive"))).toEqual([]);
});

test("a deleted problem takes its steps along, and leaves the others the compiler's", async () => {
  const made = await compiled({ checklist: true });
  made.edit("checklist.yaml", /.*ebook: .*\n/, "");
  made.edit("checklist.yaml", ", ebook", "");
  const [reset] = ANSWERS.steps.steps;
  const steps = (step) => ({
    steps: { steps: [reset, { ...reset, id: "app", problems: ["ebook"] }, { ...reset, id: "card", step }] },
  });
  const { changes } = await askedAgain(made, steps("Old."));
  expect(changes).toContainEqual({ item: "checklist.yaml steps.app", change: "withheld" });
  await askedAgain(made, steps("New."));
  expect(parse(made.read("checklist.yaml")).steps.map(({ step }) => step)).toEqual(["Reset it.", "New."]);
});

test("a checklist that a person wrote is renumbered, and none is asked for", async () => {
  const { compile, out, policy, read } = await compiled();
  writeFileSync(join(out, "checklist.yaml"), JSON.stringify({ problems: { login: "no login" }, ...ANSWERS.steps }));
  writeFileSync(policy, LONGER);
  expect((await compile({ llm: movedDown() })).steps).not.toContain("checklist");
  expect(parse(read("checklist.yaml")).steps).toEqual([{ ...ANSWERS.steps.steps[0], lines: [9] }]);
});

test("--policy-beside takes the copy away, and lasts, like the checklist, through --discard-edits", async () => {
  const { compile, out } = await compiled({ checklist: true });
  await compile({ policyBeside: true });
  await compile({ discardEdits: true });
  expect(["policy.md", "checklist.yaml"].map((file) => existsSync(join(out, file)))).toEqual([false, true]);
});

test("in a project's root, no file of the project's is replaced or deleted, even with --discard-edits", async () => {
  const { compile, folder, policy } = desk();
  const mine = { "policy.md": POLICY.replaceAll("\n", "  \n"), "tools/build.js": "1", "tools/build.yaml": "a: 1" };
  mkdirSync(join(folder, "tools"));
  for (const [file, text] of Object.entries(mine)) writeFileSync(join(folder, file), text);
  const options = { out: folder, discardEdits: true };
  await expect(compile(options)).rejects.toThrow("tools/build.yaml would be taken for a part of the bundle");
  rmSync(join(folder, "tools/build.yaml"));
  await compile(options);
  await expect(compile({ ...options, policy: scratchFile(LONGER) })).rejects.toThrow("not the policy being compiled");
  await compile({ ...options, policyBeside: true });
  expect([readFileSync(policy, "utf8"), textsIn(folder)["tools/build.js"]]).toEqual([mine["policy.md"], "1"]);
});

test("a switched-off check skips the compiler's cases, and fails a person's, which a compile runs too", async () => {
  const { compile, edit, out, read } = await compiled();
  writeFileSync(join(out, "cases/mine.yaml"), read("cases/renew.yaml"));
  edit(RENEW, /violations:.*?questions:/s, "questions:");
  const { tests } = await compile();
  expect(parse(read(RENEW)).violations).toMatchObject([{ id: "reserved", disabled: true }]);
  expect(tests).toMatchObject({ passed: 3, failed: 1, skipped: 1 });
  expect(tests.cases.find(({ status }) => status === "fail").file).toBe(join(out, "cases/mine.yaml"));
});
