import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readEpisodes } from "../../src/evaluation/episode.js";
import { withoutNonNumbers } from "../../src/evaluation/readers/non-numbers.js";
import { readRecords } from "../../src/evaluation/readers/records.js";
import { scratchFile, scratchFolder } from "../gate/fixtures.js";

const episode = (content) => ({ messages: [{ role: "user", content }] });
const [A, B] = ["é\u2028…", "b"].map(episode);
const [a, b] = [A, B].map((each) => JSON.stringify(each));
const TEXTS = ["é\u2028…", "b"];

/** Each episode's text, or the place of what could not be read. */
async function read(path) {
  const found = [];
  for await (const { place, value } of readEpisodes([path]))
    found.push(value?.messages[0].text ?? place.replace(path, "!"));
  return found;
}

test.each([
  ["JSON Lines", `${a}\n${b}\n`, TEXTS],
  ["JSON Lines from Windows", `\ufeff\r\n${a}\r\n\r\n${b}`, TEXTS],
  ["gzip, whatever its name", gzipSync(`${a}\n${b}`), TEXTS],
  ["a list", `[${a},${b}]`, TEXTS],
  ["an indented list", `\ufeff${JSON.stringify([A, B], null, 2)}`, TEXTS],
  ["one indented episode", JSON.stringify(B, null, 2), ["b"]],
  ["one conversation's messages", JSON.stringify(B.messages), ["b"]],
  ["Python's NaN", `{"info": {}, "simulations": [\n{"agent_cost": NaN, ${b.slice(1)}]}`, ["b"]],
  ["an empty file", "", []],
  ["a damaged line", `${b}\n{"mess\n7\n${b}`, ["b", "!:2", "!:3", "b"]],
  ["a damaged first line", `{"mess\n${b}`, ["!:1", "b"]],
  ["a line that is not UTF-8", Buffer.from(`${b}\n${JSON.stringify(episode("é"))}\n${b}`, "latin1"), ["b", "!:2", "b"]],
  ["a bad item in a list", JSON.stringify([B, { messages: 1 }], null, 2), ["b", "![1]"]],
  ["a list that was cut", JSON.stringify([A, B], null, 2).slice(0, -9), [TEXTS[0], "![1]"]],
  ["a list on one line that was cut", `[${a},${b}`, [...TEXTS, "![2]"]],
  ["a list with an item on each line, cut", `[\n${a},\n${b}`, [...TEXTS, "![2]"]],
  ["a conversation that was cut", JSON.stringify([...B.messages, ...A.messages, 1]).slice(0, -9), ["b", "!"]],
  ["indented episodes in a row", [A, B].map((each) => JSON.stringify(each, null, 2)).join("\n"), TEXTS],
  ["a message on each line", [...B.messages, ...A.messages].map((each) => JSON.stringify(each)).join("\n"), ["b"]],
  ["text after a document", `${JSON.stringify(B, null, 2)}\nDone.`, ["b", "!#2"]],
  ["blank lines alone", " \r\n\n", []],
])("reads %s", async (_, content, expected) => {
  expect(await read(scratchFile(content))).toEqual(expected);
});

test.each([
  ["JSON Lines", (long) => `${long}\n{"mess\n${b}\n${b}`, ["b", "!:2", "b", "b"]],
  ["JSON Lines, and is damaged", (long) => `${long.replace("messages", '" "')}\n${b}`, ["!", "b"]],
  ["a list", (long) => `[${long}\n,${b}]`, ["b", "b"]],
  ["nothing", (long) => long, ["b"]],
])("a first line of megabytes that opens %s", async (_, layout, expected) => {
  const long = JSON.stringify({ image: "x".repeat(9e6), ...B });
  expect(await read(scratchFile(layout(long)))).toEqual(expected);
});

test("a gzip file that was cut gives its whole records, and then a problem", async () => {
  const lines = Array.from({ length: 5000 }, (_, index) => JSON.stringify(episode(`n${index ** 3}`)));
  const found = await read(scratchFile(gzipSync(lines.join("\n")).subarray(0, -2000)));
  expect(found.length).toBeGreaterThan(3000);
  expect(found.filter((text) => text.startsWith("!"))).toEqual([`!:${found.length}`]);
});

test("a cut behind a first line of megabytes is a problem, however slowly the records are taken", async () => {
  const long = JSON.stringify({ image: "x".repeat(9e6), ...B });
  const last = JSON.stringify(episode(Array.from({ length: 500 }, (_, n) => n ** 3).join()));
  const found = [];
  for await (const record of readRecords(scratchFile(gzipSync(`${long}\n${b}\n${last}`).subarray(0, -40)))) {
    found.push(record.problem ?? "whole");
    await setTimeout(50);
  }
  expect(found).toEqual(["whole", "whole", "reading stopped: unexpected end of file"]);
});

test("UTF-16 is named as the cause", async () => {
  const { value } = await readRecords(scratchFile(Buffer.from(`\ufeff${b}`, "utf16le"))).next();
  expect(value.problem).toContain("UTF-16");
});

test("a folder is a problem, not a crash", async () => {
  expect(await read(scratchFolder())).toEqual(["!"]);
});

test("every layout gives the records that JSON.parse gives", async () => {
  const records = fc.array(fc.record({ data: fc.jsonValue() }), { maxLength: 4 });
  const layouts = fc.constantFrom(
    (list) => JSON.stringify(list, null, 1),
    (list) => list.map((each) => JSON.stringify(each)).join("\r\n"),
    (simulations) => JSON.stringify({ simulations, tasks: [], info: {} }, null, "\t"),
    (simulations) => gzipSync(JSON.stringify({ info: {}, tasks: [], simulations }, null, 2)),
  );
  const property = fc.property(records, layouts, async (list, layout) => {
    const found = [];
    for await (const record of readRecords(scratchFile(layout(list)))) found.push(record.value);
    expect(found).toEqual(JSON.parse(JSON.stringify(list)));
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
});

test.each([1, 2, 5, 99])("Python's NaN and Infinity are null, in chunks of %i, and texts keep theirs", async (size) => {
  const bytes = Buffer.from(`{"cut\n${String.raw`[NaN,"NaN \" NaN\\",-Infinity,-1,Infinity]-`}`);
  const chunks = Array.from({ length: bytes.length }, (_, i) => bytes.subarray(i * size, (i + 1) * size));
  expect(await text(withoutNonNumbers(chunks))).toBe(`{"cut\n${String.raw`[null,"NaN \" NaN\\",null,-1,null]-`}`);
});
