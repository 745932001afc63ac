// The ways out and the exhaustions that break other engines. sandbox.test.ts has the plainer ones.
import { afterAll, beforeAll, expect, test } from "vitest";
import { Sandbox } from "../../src/sandbox/sandbox.js";

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await Sandbox.open();
});
afterAll(() => sandbox.close());

const results = [{ name: "look", arguments: "{}", text: "{}", isError: false }];
const input = { arguments: "{}", results, pending: [], now: { ms: 0, offsetMinutes: 0, date: "1970-01-01" } };
const run = (body) => sandbox.derive([{ file: "tool.js", code: `function derive(args, context) { ${body} }` }], input);
const factsOf = async (list) => (await run(`return { facts: ${list}, violations: [] }`)).facts;

test("no object that the code is given leads to the host", async () => {
  const getter = 'Object.getOwnPropertyDescriptor(context.results[0], "json").get';
  const given = `[globalThis, args, context, context.results[0].json, ${getter}, new Error()]`;
  const reach = 'each.constructor.constructor("return typeof process + typeof require")()';
  expect(await factsOf(`${given}.map((each) => ${reach})`)).toEqual(Array(6).fill("undefinedundefined"));
});

test("there is no way to files, the network, a timer or another clock", async () => {
  const names = "std os scriptArgs print Intl URL structuredClone performance WebAssembly XMLHttpRequest setInterval";
  expect(await factsOf(`"${names}".split(" ").filter((name) => name in globalThis)`)).toEqual([]);
  const imported = '(() => { let got = "nothing"; import("node:fs").then(() => { got = "fs" }); return [got] })()';
  expect(await factsOf(imported)).toEqual(["nothing"]);
  await expect(sandbox.verify([{ file: "a.js", code: 'import fs from "node:fs"' }])).rejects.toThrow("SyntaxError");
  expect(await factsOf("(() => { for (let n = 0; n < 2e5; n++); return [String(+new Date())] })()")).toEqual(["0"]);
});

test.each([
  ["fills a huge array", "new Array(1e8).fill(1)", /out of memory/],
  ["parses deep JSON", 'JSON.parse("[".repeat(1e6))', /stack/],
  [
    "returns a deep value",
    "let a = []; for (let n = 0; n < 1e4; n++) a = [a]; return { facts: a, violations: [] }",
    /stack|must return/,
  ],
  ["cites NaN", 'return { violations: [{ id: "a", text: "b", lines: [NaN] }] }', /lines/],
  ["forges its output", "JSON.stringify = () => '{\"violations\":[]}'; return 1", /must return/],
])("code that %s fails, and the next call works", async (_, body, reason) => {
  await expect(run(body)).rejects.toThrow(reason);
  expect(await factsOf("[JSON.stringify(2)]")).toEqual(["2"]);
});
