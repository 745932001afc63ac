import { expect, onTestFinished, test, vi } from "vitest";
import { runCheck } from "../../src/cli/check.js";
import {
  conversation,
  editedBundle,
  now,
  openGate,
  repoPath,
  scratchFile,
  scriptedJudge,
  tools,
} from "../gate/fixtures.js";

const clean = conversation.messages;
const asParts = clean.map(({ content, ...rest }) => ({
  ...rest,
  content: content && [{ type: "text", text: content }],
}));
const asObjects = JSON.parse(JSON.stringify(clean), (key, value) => (key === "arguments" ? JSON.parse(value) : value));
const asLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
const onWindows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
const lasting = ({ id: _, timings: __, ...verdict }) => verdict;

/** `kevgate check` in this process, with no bundle. */
async function check(content, flags = {}) {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const status = await runCheck(scratchFile(content), { judge: false, json: true, now, ...flags });
  return { status, verdict: lasting(JSON.parse(log.mock.lastCall[0])) };
}

test("check gives one verdict, however the conversation and the tools were saved", async () => {
  // It rests on the tools, on a result and on the arguments.
  const invented = (messages) => JSON.parse(JSON.stringify(messages).replace(/(refund_order.*)T-4172/, "$1T-1"));
  const expected = await check(invented(clean), { tools: repoPath("examples/returns/tools.json") });
  expect(expected).toMatchObject({ status: 1, verdict: { findings: [{ id: "unknown_identifier" }] } });
  const ways = [
    (values) => `\n${JSON.stringify(values, null, "\t")}\n\n`,
    (values) => onWindows(JSON.stringify(values, null, 2)),
    asLines,
    (values) => onWindows(`\n${asLines(values).replaceAll("\n", " \n\n")}`),
    (values) => asLines(values).trimEnd().replaceAll("\n", "\r"),
  ];
  for (const save of ways) {
    for (const messages of [clean, asParts, asObjects].map(invented))
      expect(await check(save(messages), { tools: scratchFile(save(tools)) })).toEqual(expected);
  }
  expect((await check(asLines([{ messages: clean }]))).status).toBe(0);
  expect((await check(asLines(clean.slice(-1)))).status).toBe(1);
});

test.each([
  [`${asLines(clean.slice(0, 2))}\n{"role":`, "line 4: not valid JSON"],
  [asLines([conversation, conversation]), "use `kevgate replay`"],
  [Buffer.from(`\ufeff${JSON.stringify(clean)}`, "utf16le"), "save it as UTF-8"],
])("check names what is wrong with a file (%#)", async (content, reason) => {
  await expect(check(content)).rejects.toThrow(reason);
});

test("the library gives one verdict, and its judge one state, whatever the form of bundle and messages", async () => {
  const judge = scriptedJudge();
  const files = ["bundle.yaml", "policy.md", "tools/refund_order.yaml", "tools/refund_order.js"];
  const saved = editedBundle(Object.fromEntries(files.map((file) => [file, (text) => onWindows(`${text}\n\n`)])));
  const [plain, windows] = [await openGate({ judge }), await openGate({ judge, bundle: saved })];
  const verdictOf = async (gate, all) =>
    lasting(await gate.check({ messages: all.slice(0, -1), proposal: all.at(-1), now }));
  const expected = await verdictOf(plain, clean);
  expect(expected.outcome).toBe("flag");
  for (const messages of [clean, asParts, asObjects]) expect(await verdictOf(windows, messages)).toEqual(expected);
  expect([judge.asked.length, new Set(judge.asked.map(({ state }) => state)).size]).toEqual([4, 1]);
});
