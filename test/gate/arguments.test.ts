import { expect, test } from "vitest";
import { readTools } from "../../src/conversation/tools.js";
import { checkArguments } from "../../src/gate/checks/arguments.js";

const problemOf = (args, parameters) =>
  checkArguments(
    { id: "", name: "f", arguments: JSON.stringify(args) },
    readTools([{ function: { name: "f", parameters } }]),
  )?.text;
const object = (properties, more = {}) => ({ type: "object", properties, ...more });

test.each([
  [{}, object({ a: {} }, { required: ["a"] }), "the call must have required property 'a'"],
  [{ a: "1" }, object({ a: { type: "integer" } }), "a must be integer"],
  [{ a: "z" }, object({ a: { enum: ["x", "y"] } }), '["x","y"]'],
  [{ a: 1, b: 2 }, object({ a: {} }), '"b" is unknown'],
  [{ b: 2 }, undefined, '"b" is unknown'],
  [
    { a: [{}] },
    object({ a: { items: { $ref: "#/$defs/A" } } }, { $defs: { A: { required: ["n"] } } }),
    "a/0 must have",
  ],
  [{ a: ["x"] }, object({ a: { prefixItems: [{ type: "number" }], items: false } }), "a/0 must be number"],
  [{ a: ["x"] }, object({ a: { items: [{ type: "number" }] } }), "a/0 must be number"],
  [{ a: "12" }, object({ a: { pattern: "^\\d\\-\\d$" } }), "must match pattern"],
])("%j does not fit %j", (args, schema, reason) => {
  expect(problemOf(args, schema)).toContain(reason);
});

test.each([
  [{ b: 2 }, object({ a: {} }, { additionalProperties: true })],
  [{ b: 2 }, { type: "object" }],
  [{ a: 1, b: 2 }, { allOf: [object({ a: {} }), object({ b: {} })] }],
  [{ a: 19.99 }, object({ a: { type: "number", multipleOf: 0.01 } })],
  [{ a: null }, object({ a: { type: "string", nullable: true } })],
  [
    { a: "x" },
    object({ a: { format: "house-id", "x-note": 1 } }, { $schema: "http://json-schema.org/draft-07/schema#" }),
  ],
])("%j fits %j", (args, schema) => {
  expect(problemOf(args, schema)).toBeUndefined();
});

test("a provider's built-in tools are passed over", () => {
  expect([...readTools([{ type: "web_search" }, { type: "function", name: "f" }]).keys()]).toEqual(["f"]);
});

test("a broken schema is the caller's error", () => {
  expect(() => problemOf({}, object({ a: { $ref: "#/nowhere" } }))).toThrow("the schema of f is not valid");
});
