import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { loadBundle } from "../../src/bundle/load.js";
import { readTools } from "../../src/conversation/tools.js";
import { Sandbox } from "../../src/sandbox/sandbox.js";
import { editedBundle, exampleBundle, scratchFile, scratchFolder } from "../gate/fixtures.js";

const [MANIFEST, YAML, CODE] = ["bundle.yaml", "tools/refund_order.yaml", "tools/refund_order.js"];
const swap = (from, to) => (text) => text.replace(from, to);
const append = (more) => (text) => text + more;

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await Sandbox.open();
});
afterAll(() => sandbox.close());

const load = (path, options = {}) => loadBundle(path, { verifyCode: (code) => sandbox.verify(code), ...options });
const problemsOf = (path, options = {}) =>
  load(path, options).then(
    () => [],
    (error) => error.problems,
  );

test.each([
  [{ [MANIFEST]: "" }, "bundle.yaml: expected keys"],
  [{ [MANIFEST]: null }, "bundle.yaml: the file is missing"],
  [{ [MANIFEST]: swap("format: 1", "format: 2\nnew_key: 1") }, "bundle.yaml: format: 2 needs a newer kevgate"],
  [{ [MANIFEST]: swap("name: returns\n", "") }, "bundle.yaml: name: is required"],
  [{ [MANIFEST]: append("colour: red\n") }, 'bundle.yaml: Unrecognized key: "colour"'],
  [{ [MANIFEST]: append("name: again\n") }, /^bundle.yaml: line \d+: Map keys must be unique/],
  [{ [MANIFEST]: swap("[get_order]", "[refund_order]") }, 'tools.read: "refund_order" is already under write'],
  [{ [MANIFEST]: swap("[get_order]", "[../get_order]") }, "bundle.yaml: tools.read[0]: expected letters"],
  [{ [MANIFEST]: swap("write: [refund_order]", "") }, "refund_order is not listed under tools.write"],
  [{ [MANIFEST]: append("time_zone: Mars/Base") }, "time_zone: expected an IANA zone"],
  [{ [MANIFEST]: append("sort: { find: { by: price } }") }, "sort.find: no such tool"],
  [{ [MANIFEST]: swap("file: policy.md", "file: ../policy.md") }, "../policy.md: the path leaves the bundle's folder"],
  [{ [MANIFEST]: append("shared: helpers.js") }, "helpers.js: the file is missing"],
  [{ [MANIFEST]: append("shared: helpers.js"), "helpers.js": "\n\nlet = ;" }, /^helpers.js: SyntaxError.*helpers.js:3/],
  [{ "policy.md": (text) => `\n${text}` }, /policy.sha256: policy.md is not the policy.* hash is [0-9a-f]{64}$/],
  [{ [YAML]: null }, `${YAML}: the file is missing`],
  [{ [YAML]: "arguments: [a\nrule: b" }, `${YAML}: line 2:`],
  [{ [YAML]: swap("bad_if: no", "bad_if: maybe") }, `${YAML}: questions[0].bad_if:`],
  [{ [YAML]: swap("lines: [10]", "lines: []") }, `${YAML}: questions[0].lines:`],
  [{ [YAML]: swap("lines: [10]", "lines: [11]") }, "questions[0].lines: 11 is past the policy's last line, 10"],
  [{ [YAML]: swap("{amount}", "{sum}") }, "questions[1].text: {sum} is not among the tool's arguments"],
  [{ [YAML]: swap(/damaged(?=\n|\))/g, "agreed") }, 'questions[3].id: "agreed" is used twice'],
  [{ [YAML]: swap("or damaged", "or broken") }, `${YAML}: rule: no question has the id "broken"`],
  [{ [YAML]: swap("or damaged)", "or") }, `${YAML}: rule: expected a question id`],
  [{ [YAML]: swap(/rule: .*/, "") }, `${YAML}: rule: is required`],
  [{ [CODE]: null }, `${CODE}: the file is missing`],
  [{ [CODE]: "function derive( {" }, `${CODE}: SyntaxError`],
  [{ [CODE]: "function other() {}" }, `${CODE}: there is no function named derive`],
  [{ [CODE]: "for (;;);" }, `${CODE}: it ran past its step limit`],
])("reports exactly one problem (%#): $1", async (edits, problem) => {
  const problems = await problemsOf(editedBundle(edits));
  expect(problems).toHaveLength(1);
  expect(problems[0]).toMatch(problem);
});

test("reports every problem at once", async () => {
  const bundle = editedBundle({
    [MANIFEST]: append("colour: red\n"),
    [YAML]: (text) => text.replace("bad_if: no", "bad_if: 0").replace("{order_id}", "{id}").replace("or dam", "or x"),
    [CODE]: "(",
  });
  const places = (await problemsOf(bundle)).map((problem) => problem.split(": ").slice(0, 2).join(": "));
  expect(places).toEqual([
    "bundle.yaml: Unrecognized key",
    `${YAML}: questions[0].bad_if`,
    `${YAML}: questions[0].text`,
    `${YAML}: rule`,
    `${CODE}: SyntaxError`,
  ]);
});

test("a link may not lead out of the folder", async () => {
  const bundle = editedBundle({ [CODE]: null });
  const outside = join(scratchFolder(), "outside.js");
  writeFileSync(outside, "function derive() {}");
  symlinkSync(outside, join(bundle, CODE));
  expect(await problemsOf(bundle)).toEqual([`${CODE}: the path leaves the bundle's folder`]);
});

test("a tool's arguments are checked against the caller's definition", async () => {
  const tools = readTools([{ name: "refund_order", input_schema: { properties: { order_id: {}, cents: {} } } }]);
  expect(await problemsOf(exampleBundle, { tools })).toEqual([
    `${YAML}: arguments: the tool's definition has no "amount"`,
  ]);
});

test("a tool may go without code or without questions", async () => {
  const { writes } = await load(editedBundle({ [YAML]: "arguments: []\nderive: false", [CODE]: null }));
  expect(writes.get("refund_order")).toMatchObject({ code: [], questions: [] });
});

test("files saved on Windows give the same hashes and lines, and an edit gives another hash", async () => {
  const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`;
  const files = [MANIFEST, YAML, CODE, "policy.md"];
  const original = await load(exampleBundle);
  const resaved = await load(editedBundle(Object.fromEntries(files.map((file) => [file, windows]))));
  expect([resaved.hash, resaved.policy]).toEqual([original.hash, original.policy]);
  expect((await load(editedBundle({ [CODE]: swap("85", "86") }))).hash).not.toBe(original.hash);
});

test("a policy beside the bundle is checked by its hash", async () => {
  const bundle = editedBundle({ [MANIFEST]: swap("file: policy.md", ""), "policy.md": null });
  const text = readFileSync(join(exampleBundle, "policy.md"), "utf8");
  expect((await load(bundle)).policy).toBeUndefined();
  expect((await load(bundle, { policy: scratchFile(text.trimEnd()) })).policy.lines).toHaveLength(10);
  expect(await problemsOf(bundle, { policy: scratchFile(text.replace("15%", "5%")) })).toEqual([
    expect.stringContaining("is not the policy that the bundle cites"),
  ]);
});
