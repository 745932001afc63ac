// Random histories of edits, policy changes and new answers, on files in memory.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parse, parseDocument } from "yaml";
import { parsePolicy } from "../../src/bundle/policy.js";
import { assumePassed, blame, formatRule, idsOf, parseRule } from "../../src/bundle/rule.js";
import { readToolFile } from "../../src/bundle/tool-file.js";
import { Assembly } from "../../src/compiler/output/assembly.js";
import { DraftFolder } from "../../src/compiler/output/documents.js";
import { Present } from "../../src/compiler/output/present.js";

const [FILE, CODE] = ["tools/t.yaml", "tools/t.js"];
const IDS = ["a", "b", "c", "d", "e"];

const term = fc.shuffledSubarray(IDS, { minLength: 1, maxLength: 3 });
const answers = fc.record({
  terms: fc.array(term, { minLength: 1, maxLength: 3 }),
  kinds: fc.subarray(["x", "y", "z"]),
  wording: fc.nat(1),
});
const kinds = ["reword", "disable", "delete", "add", "loosen", "comment", "code", "uncode", "unfile"];
const edits = fc.array(fc.record({ kind: fc.constantFrom(...kinds), at: fc.nat(9) }), { maxLength: 2 });
const rounds = fc.array(fc.record({ answer: answers, shift: fc.nat(2), edits }), { minLength: 2, maxLength: 5 });

function compile(files, { terms, kinds, wording }, shift) {
  const policy = parsePolicy([...Array(shift).fill("preface"), ...IDS].join("\n"));
  const check = (id) => ({ id, text: `${id} ${wording}`, lines: [shift + 1 + Math.max(IDS.indexOf(id), 0)] });
  const assembly = new Assembly(new Present(files), policy);
  assembly.addTool("t", {
    arguments: [],
    violations: kinds.map(check),
    code: `// ${kinds}`,
    questions: [...new Set(terms.flat())].map((id) => ({ ...check(id), bad_if: "no" })),
    rule: terms.map((ids) => `(${ids.join(" or ")})`).join(" and "),
    tests: { results: [], cases: [] },
  });
  assembly.finish();
  return { files: assembly.files, changes: assembly.edits.changes, policy };
}

/** Makes an edit, and notes in `mine` what must be true from then on. */
function edit(files, { kind, at }, mine) {
  if (kind === "code") return files.set(CODE, Object.assign(mine, { code: `// mine ${at}` }).code);
  if (kind === "uncode") return files.delete(CODE) && delete mine.code;
  if (kind === "unfile") return files.delete(FILE) && Object.assign(mine, { questions: {}, comments: [], rules: 0 });
  const document = parseDocument(files.get(FILE) ?? "");
  const { questions = [], rule } = document.toJS() ?? {};
  if (questions.length === 0 || !rule) return;
  const place = at % questions.length;
  const [node, { id }] = [document.getIn(["questions", place]), questions[place]];
  if (kind === "comment") {
    const text = ` note ${mine.comments.length}.`;
    node.get("text", true).commentBefore = [node.get("text", true).commentBefore ?? [], text].flat().join("\n");
    mine.comments.push({ id, text });
  } else if (kind === "delete") {
    const left = formatRule(assumePassed(parseRule(rule), new Set([id])));
    if (!left) return;
    document.deleteIn(["questions", place]);
    document.set("rule", left);
    mine.comments = mine.comments.filter((each) => each.id !== id);
    // One that they had made their own may come back, as a new check of the compiler's.
    if (id in mine.questions) delete mine.questions[id];
    else mine.questions[id] = undefined;
    mine.rules++;
  } else if (kind === "reword" || kind === "disable") {
    node.set(...(kind === "reword" ? ["text", `mine ${at}`] : ["disabled", true]));
    mine.questions[id] = { ...node.toJSON(), lines: expect.anything() };
  } else {
    const added = { id: `own${mine.added++}`, text: "Mine?", bad_if: "no", lines: [1] };
    document.addIn(["questions"], added);
    const loosened = rule.replace(new RegExp(`\\b${id}\\b`), `(${id} or ${added.id})`);
    document.set("rule", kind === "add" ? `(${rule}) and ${added.id}` : loosened);
    mine.questions[added.id] = { ...added, lines: expect.anything() };
    mine.rules++;
  }
  files.set(FILE, String(document));
}

test("whatever the history, edits last, the rest is the compiler's latest, and compiling again changes nothing", async () => {
  const property = fc.property(rounds, async (history) => {
    const mine = { questions: {}, comments: [], rules: 0, added: 0 };
    let files = new Map();
    for (const { answer, shift, edits } of history) {
      const compiled = compile(files, answer, shift);
      files = compiled.files;
      const document = parse(files.get(FILE));
      const folder = new DraftFolder({ [FILE]: document });
      const { rule } = await readToolFile(folder, FILE, { policy: compiled.policy });
      expect(folder.problems).toEqual([]);
      expect(compile(files, answer, shift).files).toEqual(files);

      const byId = Object.fromEntries(document.questions.map((each) => [each.id, each]));
      for (const [id, question] of Object.entries(mine.questions))
        question ? expect(byId[id]).toMatchObject(question) : expect(byId[id]).toBeUndefined();
      for (const { text } of mine.comments) expect(files.get(FILE)).toContain(text);
      for (const { id, text, lines } of document.questions.filter(({ id }) => IDS.includes(id))) {
        expect(compiled.policy.lines[lines[0] - 1]).toBe(id);
        if (answer.terms.flat().includes(id) && !(id in mine.questions)) expect(text).toBe(`${id} ${answer.wording}`);
      }

      expect(files.get(CODE).trim()).toBe(mine.code ?? `// ${answer.kinds}`.trim());
      const declared = document.violations.filter(({ disabled }) => !disabled).map(({ id }) => id);
      const withheld = compiled.changes.filter(({ change }) => change === "withheld").map(({ item }) => item);
      if (!mine.code) expect(declared.sort()).toEqual(answer.kinds);
      for (const id of answer.kinds)
        expect(declared.includes(id) || withheld.includes(`${FILE} violations.${id}`)).toBe(true);

      if (mine.rules === 0) {
        const isOn = (ids) => ids.every((id) => !byId[id]?.disabled);
        for (const ids of answer.terms.filter(isOn)) expect(blame(rule, new Set(ids))).not.toEqual([]);
        if (Object.keys(mine.questions).length === 0)
          expect(new Set(idsOf(rule))).toEqual(new Set(answer.terms.flat()));
      }
      for (const each of edits) edit(files, each, mine);
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});
