import { execFileSync, spawnSync } from "node:child_process";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/errors.js";
import { answerOf, softmax } from "../../src/judge/format/answers.js";
import { withDateFacts } from "../../src/judge/format/date-facts.js";
import { flatten } from "../../src/judge/format/flatten.js";
import { pythonDumps, pythonNumber, round4 } from "../../src/judge/format/python.js";
import { renderRequest } from "../../src/judge/format/request.js";
import { parseExactJson } from "../../src/judge/json.js";

const flattenText = (json) => flatten(parseExactJson(json));
const nested = (depth) => `${"[".repeat(depth)}${"]".repeat(depth)}`;

describe("flattening", () => {
  test.each([
    [
      '{"a":{"ok":false,"tags":["x"]},"b":[{"c":"d","n":2},3.5]}',
      "a:\n  ok: False\n  tags:\n    - x\nb:\n  - c: d\n    n: 2\n  - 3.5",
    ],
    ['{"none":null,"empty":{},"list":[],"z":1}', "none: \nempty:\n\nlist:\n\nz: 1"],
    ['{"b":1,"10":2,"2":3,"__proto__":4}', "b: 1\n10: 2\n2: 3\n__proto__: 4"],
    [
      "[1.0,1e3,0.0001,1e-5,1e16,1e15,-0,-0.0,123456789012345678901234]",
      "- 1.0\n- 1000.0\n- 0.0001\n- 1e-05\n- 1e+16\n- 1000000000000000.0\n- 0\n- -0.0\n- 123456789012345678901234",
    ],
    ['["\\u00a0\\u001f x\\ny","\\ufeffz",[[1,2]]]', "- x\ny\n- \ufeffz\n- - - 1\n    - 2"],
    ["null", ""],
  ])("%s", (json, text) => expect(flattenText(json)).toBe(text));

  test("a caller's own values read as they would over HTTP", () => {
    expect(flatten({ at: new Date(0), gone: undefined, n: 1e21, x: 0.5 })).toBe(
      "at: 1970-01-01T00:00:00.000Z\nn: 1e+21\nx: 0.5",
    );
    expect(() => flatten([Number.NaN])).toThrow("NaN is not a JSON value");
  });

  test("32 levels are the limit", () => {
    expect(flattenText(nested(32))).toBe("- ".repeat(31));
    expect(() => flattenText(nested(33))).toThrow("more than 32 levels");
    expect(() => flattenText(nested(100_000))).toThrow(InputError);
  });

  test("bad JSON is reported with its place", () => {
    expect(() => parseExactJson('{\n "a": 1,\n}')).toThrow("line 3, column 1");
    expect(() => parseExactJson("")).toThrow("not valid JSON");
  });
});

describe("requests", () => {
  const render = (question) => renderRequest({ state: null, questions: { q: question } }).questions[0];
  const texts = (question) => render(question).options.map(({ text }) => text);

  test("options keep the request's order, integer-like names too", () => {
    const request = parseExactJson('{"state":"","questions":{"q":{"type":"choice","criteria":{"20":"a","3":"b"}}}}');
    expect(renderRequest(request).questions[0].options.map(({ name }) => name)).toEqual(["20", "3"]);
  });

  test("only an absent, null or empty-string description is left out", () => {
    expect(texts({ type: "choice", criteria: { a: null, b: "", c: [], d: 0, e: false } })).toEqual([
      "a",
      "b",
      "c: ",
      "d: 0",
      "e: False",
    ]);
    expect(texts({ type: "noul", criteria: { true: "it is" } })).toEqual(["no", "yes: it is"]);
  });

  test.each([
    [{ questions: { q: { type: "noul" } } }, "request.state"],
    [{ state: 1, questions: {} }, "request.questions: expected 1 to"],
    [{ state: 1, questions: [{ type: "noul" }] }, "request.questions: expected an object"],
    [{ state: 1, questions: { q: { type: "bool" } } }, "request.questions.q.type"],
    [{ state: 1, questions: { q: { type: "choice", criteria: ["a"] } } }, "request.questions.q.criteria"],
    [{ state: 1, questions: { q: { type: "score", criteria: Array(256).fill("x") } } }, "request.questions.q.criteria"],
    ["text", "request: expected an object"],
  ])("refuses %j", (request, message) => expect(() => renderRequest(request)).toThrow(message));

  test("ties go to the first option, and a single option is certain", () => {
    const tie = answerOf(render({ type: "choice", criteria: { b: null, a: null } }), [0.5, 0.5]);
    expect(tie).toMatchObject({ choice: "b", confidence: 0 });
    expect(answerOf(render({ type: "score", criteria: ["x"] }), [1])).toMatchObject({ score: 0, confidence: 1 });
  });

  test("a model that gives NaN is an error", () => {
    expect(() => softmax([0, Number.NaN])).toThrow("not a finite number");
  });
});

test("date facts pair the valid dates in order of appearance", () => {
  const facts =
    "2030-03-02 is 1 day after March 1, 2030. 2030-03-01 is the same day as March 1, 2030. 2030-03-01 is 1 day before 2030-03-02.";
  const text = "March 1, 2030, 2030-02-30, 2030-03-02, x2030-05-05, 2030-03-01, 2030-03-02";
  expect(withDateFacts(text)).toBe(`${text}\n\ndate_facts: ${facts}`);
  expect(flatten(withDateFacts({ text }))).toBe(`text: ${text}\ndate_facts: ${facts}`);
  expect(withDateFacts([text])).toEqual([text, { date_facts: facts }]);
  expect(withDateFacts("2030-03-01")).toBe("2030-03-01");
});

test("exact halves round to even", () => {
  expect([1 / 32, 3 / 32, 0.00005, 0.12344].map(round4)).toEqual([0.0312, 0.0938, 0.0001, 0.1234]);
});

test.skipIf(spawnSync("python3", ["-V"]).error)("numbers, rounding and dumps agree with Python", async () => {
  const sample = (arbitrary) => fc.sample(arbitrary, { seed: 3, numRuns: 500 });
  const numbers = (await sample(fc.double({ noNaN: true, noDefaultInfinity: true }))).map((value) =>
    value.toExponential(),
  );
  const shares = await sample(
    fc.oneof(
      fc.integer({ min: 0, max: 1e5 }).map((n) => n / 1e5),
      fc.nat(4096).map((n) => n / 64),
    ),
  );
  const strings = await sample(fc.string({ unit: "binary" }));
  const script = `import json,sys
n,p,s=json.loads(sys.stdin.buffer.read())
print(json.dumps([[str(float(x)) for x in n],[round(float(x),4) for x in p],[json.dumps({x:1.0}) for x in s]]))`;
  const python = JSON.parse(
    execFileSync("python3", ["-c", script], { input: JSON.stringify([numbers, shares, strings]) }).toString(),
  );
  expect([
    numbers.map(pythonNumber),
    shares.map(round4),
    strings.map((key) => pythonDumps(new Map([[key, 1]]))),
  ]).toEqual(python);
});
