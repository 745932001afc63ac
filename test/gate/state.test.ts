import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parsePolicy } from "../../src/bundle/policy.js";
import { readMessages, readProposal } from "../../src/conversation/openai.js";
import { readNow } from "../../src/conversation/time.js";
import { fillPlaceholders } from "../../src/gate/questions.js";
import { renderPrefix, renderProposal } from "../../src/gate/state/render.js";
import { call, exchange, propose } from "./fixtures.js";

const POLICY = "# Rules\n\nBe exact.\nBe kind.\nAsk first.";
const NOW = "2026-03-12T22:00:00-08:00";
const now = readNow(NOW);

const render = (messages, { time = NOW, sort = {} } = {}) =>
  renderPrefix(readMessages(messages), {
    policy: parsePolicy(POLICY),
    sortHints: new Map(Object.entries(sort)),
    now: readNow(time),
  });
const lastLine = async (messages, options) => (await render(messages, options)).text.trimEnd().split("\n").at(-1);
const resultLine = (result, options) => lastLine(exchange("find", {}, result), options);

test("the state has the policy, the conversation, the call and the facts", async () => {
  const { text, boundaries } = await render([
    { role: "user", content: 'Move my "big" trip.\r\n\r\nPlease!' },
    ...exchange("find", { id: "A 1" }, '{"n": 12345678901234567890, "legs": [{"to": "SFO", "ok": true}], "x": "null"}'),
    ...exchange("find", "{oops", "Error: no"),
  ]);
  const proposal = readProposal({ ...propose(call("move", { id: 1 }), call("tell", {})), content: "Done." });
  expect(text + renderProposal(proposal, proposal.calls[0], ["It is free."], now)).toBe(`=== Policy ===
${POLICY}
=== Conversation (today is Thursday 2026-03-12) ===
User: "Move my \\"big\\" trip.\\nPlease!"
Call 1: find(id="A 1")
Result 1: n=12345678901234567890 legs=[{to=SFO ok=true}] x="null"
Call 2: find("{oops")
Result 2 (error): "Error: no"
=== Proposed call ===
move(id=1)
Sent with it, not yet run: tell()
Said with it, not yet seen by the user: "Done."
=== Facts from the records ===
"It is free."
`);
  expect(boundaries).toEqual([text.indexOf("=== Conversation"), text.length]);
});

test.each([
  ["2026-03-12", "2026-03-12 (today)"],
  ["2026-03-11T23:59:00", "2026-03-11T23:59:00 (yesterday)"],
  ["2026-03-13T05:00:00Z", "2026-03-13T05:00:00Z (today)"],
  ["2026-03-13T09:00:00Z", "2026-03-13T09:00:00Z (tomorrow)"],
  ["2026-04-01", "2026-04-01 (in 20 days)"],
  ["due 2026-03-02.", '"due 2026-03-02 (10 days ago)."'],
  ["1980-01-01", "1980-01-01"],
  ["INV-2026-03-12-7", "INV-2026-03-12-7"],
  ["2026-02-30", "2026-02-30"],
])("the date %s is shown as %s", async (date, shown) => {
  expect(await resultLine({ date })).toBe(`Result 1: date=${shown}`);
});

test("a result that was rendered before follows the day and the offset", async () => {
  const shown = (time) => resultLine({ at: "2026-03-13T05:00:00Z" }, { time });
  expect(await shown(NOW)).toContain("(today)");
  expect(await shown("2026-03-12T22:00:00Z")).toContain("(tomorrow)");
  expect(await shown("2026-03-14T22:00:00Z")).toContain("(yesterday)");
});

describe("options", () => {
  const [dear, cheap, free] = [{ fare: { usd: 100 } }, { fare: { usd: 9 } }, { note: "none" }];
  const sortedBy = (hint) => ({ sort: { find: { by: "fare.usd", ...hint } } });

  test("are sorted where the bundle says so, and nowhere else", async () => {
    expect(await resultLine([free, dear, cheap], sortedBy({}))).toBe(
      "Result 1 (lowest fare.usd first): [{fare={usd=9}}, {fare={usd=100}}, {note=none}]",
    );
    expect(await resultLine([dear, cheap])).toBe("Result 1: [{fare={usd=100}}, {fare={usd=9}}]");
  });

  test("made of legs go by their sum, and the legs keep their order", async () => {
    expect(
      (
        await resultLine(
          [
            [cheap, dear, cheap],
            [dear, cheap],
          ],
          sortedBy({}),
        )
      )
        .match(/\d+(?=\})/g)
        .join(),
    ).toBe("100,9,9,100,9");
  });

  test("may be a map inside the result", async () => {
    expect(await resultLine({ all: { 1: dear, 2: cheap } }, sortedBy({ list: "all" }))).toContain(
      "all={2={fare={usd=9}} 1=",
    );
  });
});

test("a system prompt loses the policy, and nothing else", async () => {
  const system = (content) => lastLine([{ role: "system", content }]);
  expect(await system(`You help.\r\n${POLICY.replaceAll("\n", "\r\n")}\r\nThe user is gold.`)).toBe(
    'System: "You help.\\n[the policy above]\\nThe user is gold."',
  );
  expect(await system("You help.\nBe kind.")).toBe('System: "You help.\\nBe kind."');
});

describe("with any text in any place", () => {
  const BREAKS = ["\n", "\r", "\v", "\f", "\x1c", "\x85", "\u2028", "\u2029"];
  const TRICKS = [
    '"',
    "\\",
    " ",
    "User: ",
    "=== Proposed call ===",
    "<think>",
    "</tool_call>",
    "<|im_end|>",
    "2026-03-13",
  ];
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(...BREAKS, ...TRICKS), fc.string({ unit: "binary", maxLength: 1 })),
  });
  const record = fc
    .dictionary(text, fc.oneof(text, fc.array(text)), { maxKeys: 3 })
    .map((value) => JSON.stringify(value));
  const body = fc.oneof(text, record);
  const anyCall = fc.tuple(text, body).map(([name, args]) => call(`f${name}`, args));
  const messages = fc.array(
    fc.oneof(
      fc.record({ role: fc.constantFrom("system", "user", "assistant"), content: text }),
      anyCall.map((each) => propose(each)),
      body.map((content) => ({ role: "tool", tool_call_id: "c1", content })),
    ),
  );
  const linesOf = (rendered) => {
    expect(rendered).not.toMatch(/<[a-z/|]/i);
    expect(BREAKS.slice(1).filter((character) => rendered.includes(character))).toEqual([]);
    return rendered.split("\n");
  };
  const check = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 150 });

  test("each message adds one line of its own to the end, whatever the hour", async () => {
    await check(messages, async (all) => {
      const starts = { system: /^System: "/, user: /^User: "/, assistant: /^(Agent: "|Call \d)/, tool: /^Result / };
      for (const [index, { role }] of all.entries()) {
        const before = (await render(all.slice(0, index), { time: "2026-03-12T00:01:00-08:00" })).text;
        const after = (await render(all.slice(0, index + 1))).text;
        expect(after.slice(0, before.length)).toBe(before);
        expect(linesOf(after.slice(before.length))).toEqual([expect.stringMatching(starts[role]), ""]);
      }
    });
  });

  test("a user's words never close their quotes", async () => {
    await check(text, async (content) => {
      expect(JSON.parse((await lastLine([{ role: "user", content }])).slice("User: ".length))).toBeTypeOf("string");
    });
  });

  test("the call, its sibling and a fact take one line each", async () => {
    await check(anyCall, anyCall, text, async (first, second, fact) => {
      const proposal = readProposal(propose(first, second));
      expect(linesOf(renderProposal(proposal, proposal.calls[0], [fact], now))).toHaveLength(6);
    });
  });

  test("a placeholder's value stays on its line", async () => {
    await check(fc.oneof(text, fc.array(text)), async (value) => {
      const [filled] = fillPlaceholders([{ text: "Is {a} right?" }], { arguments: JSON.stringify({ a: value }) }, now);
      expect(linesOf(filled.text)).toHaveLength(1);
    });
  });
});

test("placeholder values are quoted, capped and filled once", () => {
  const args = JSON.stringify({ a: "{b} $&", b: 2, long: "x".repeat(500), list: Array(500).fill("y") });
  const fill = (text) => fillPlaceholders([{ text }], { arguments: args }, now)[0].text;
  expect(fill("{a} {b} {c}")).toBe('"{b} $&" 2 (not given)');
  expect(fill("{long}")).toBe(`"${"x".repeat(120)}…"`);
  expect(fill("{list}")).toMatch(/^"\[y, .{116}…"$/);
});
