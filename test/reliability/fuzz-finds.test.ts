// What scripts/fuzz.ts has found.
import { expect, test } from "vitest";
import { messagesStream } from "../../src/adapters/wire/messages-stream.js";
import { responsesStream } from "../../src/adapters/wire/responses-stream.js";
import { objectIn } from "../../src/compiler/llm/asker.js";
import { fromAnthropic } from "../../src/conversation/anthropic.js";
import { fromResponses } from "../../src/conversation/responses.js";
import { InputError } from "../../src/errors.js";
import { readRecord } from "../../src/gate/record.js";
import { jsonFile, readAll } from "../evaluation/reader-fixtures.js";

test("an object with a field named toString, where text belongs, crashes no reader", () => {
  const odd = { toString: 1 };
  expect(fromAnthropic({ system: [{ text: odd }, { type: odd }] })[0].content).toBe('{"toString":1}\n[{"toString":1}]');
  expect(() => fromAnthropic({ messages: [{ role: "assistant", content: [{ type: odd }] }] })).toThrow(InputError);
  expect(() => fromResponses({ input: [{ type: odd }] })).toThrow(InputError);
  expect(() => readRecord({ version: odd })).toThrow(InputError);
  expect(responsesStream.assemble([{ type: odd }], true)).toBeUndefined();
  const events = [
    { type: "message_start", message: { content: [{ type: "text", text: "" }] } },
    { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: odd } },
    { type: "message_stop" },
  ];
  expect(messagesStream.assemble(events, true).reply.content[0].text).toBe('{"toString":1}');
});

test.each(["index", "judgeFailure", "deriveFailure"])("a record whose %s is damaged is refused", (field) => {
  const record = { version: 1, findings: [], evidence: [{ check: "write", [field]: {} }] };
  expect(() => readRecord(record)).toThrow(`record.evidence[0].${field}`);
});

test("a fence inside one of its strings does not end the compiler's answer", () => {
  expect(objectIn('Here:\n```json\n{"code": "a}```b"}\n```\nDone.')).toEqual({ code: "a}```b" });
});

test("a stray message in a list of episodes costs none of those after it", async () => {
  const episode = (id) => ({ id, messages: [] });
  const { episodes } = await readAll(jsonFile([episode("a"), { role: "user", content: "Hi" }, episode("b")]));
  expect(episodes.map(({ id }) => id)).toEqual(["a", "b", undefined]);
});
