import { describe, expect, test } from "vitest";
import { lookUp } from "./driver.js";
import { anthropic, driver as anthropicDriver } from "./fetch-anthropic-driver.js";
import { chat, driver as chatDriver } from "./fetch-chat-driver.js";
import { responses, driver as responsesDriver } from "./fetch-responses-driver.js";
import { setUp, wholeOf } from "./fetch-setup.js";
import { sse } from "./fetch-upstream.js";
import { done, json, play, right, wrong } from "./suite.js";

const signed = (reply, n) => ({ ...reply, thinking: { text: `thought-${n}`, signature: `signature-${n}` } });
const marks = (text) => [...new Set(text.match(/(thought|signature)-\d/g))].sort();

// The scripted providers answer 400 to a signature over another history, and to an item without its reasoning.
describe.each([false, true])("streamed: %s", (stream) => {
  const respond = (format, whole) => (stream ? sse(format.frame(format.events(whole))) : Response.json(whole));

  test.each([chatDriver, responsesDriver, anthropicDriver])(
    "$name keeps only reasoning that saw no feedback",
    async (driver) => {
      const script = [{ calls: [lookUp("again")] }, wrong("a"), wrong("b"), right, done].map(signed);
      const { requests, stored, client, ran } = await play(driver, script, { stream });
      expect(ran.at(-1)).toEqual({ refund_order: 204 });
      expect(marks(requests[2].native)).toContain("signature-1");
      expect(marks(requests[3].native)).toEqual(["signature-0", "thought-0"]);
      expect(marks(stored + client)).toEqual(["signature-0", "signature-4", "thought-0", "thought-4"]);
    },
  );

  test("manual thinking pauses for the rest of a revised turn, and no longer", async () => {
    const thinking = { type: "enabled", budget_tokens: 1024 };
    const context_management = { edits: [{ type: "clear_thinking_20251015" }, { type: "clear_tool_uses_20250919" }] };
    const script = [signed(wrong(), 0), signed(right, 1), done, signed({ calls: [lookUp("again")] }, 2), done];
    const { ask, request, seen } = await setUp(anthropic, script, {
      stream,
      request: { thinking, context_management },
    });
    const step = async (id) => {
      const results = id ? [{ id, text: "Done.", failed: false }] : [];
      request.messages.push(...anthropic.append(await ask(), results));
    };
    await step("call_right");
    await step();
    request.messages.push({ role: "user", content: "Has it arrived?" });
    await step("again");
    await step();
    expect(seen.map((each) => each.request.thinking)).toEqual([thinking, thinking, undefined, thinking, thinking]);
    expect(seen[2].request.context_management.edits).toEqual([{ type: "clear_tool_uses_20250919" }]);
    expect(marks(json(request.messages))).toEqual(["signature-2", "thought-2"]);
  });

  test("a second retry under manual thinking is a valid request", async () => {
    const script = [signed(wrong("a"), 0), signed(wrong("b"), 1), right, done];
    const { ran } = await play(anthropicDriver, script, { stream, manualThinking: true });
    expect(ran).toEqual([{ refund_order: 204 }]);
  });

  test("redacted thinking goes too, and the call keeps the digits of its input", async () => {
    const whole = wholeOf(anthropic, { calls: [{ id: "a", name: "get_order", args: { order_id: 777 } }] });
    whole.content.unshift({ type: "redacted_thinking", data: "signature-1" });
    const revised = (await respond(anthropic, whole).text()).replace("777", "12345678901234567890");
    const text = await (await (await setUp(anthropic, [wrong(), new Response(revised)], { stream })).post()).text();
    expect(text).toContain("12345678901234567890");
    expect(marks(text)).toEqual([]);
  });

  test("a compatible server gets its reasoning back on the retry, and the client gets none of it", async () => {
    const needed = { type: "reasoning.encrypted", format: "google-gemini-v1", data: "opaque" };
    const script = [wrong(), right].map((reply, n) => {
      const whole = wholeOf(chat, reply);
      Object.assign(whole.choices[0].message, { reasoning_content: `thought-${n}`, reasoning_details: [needed] });
      return respond(chat, whole);
    });
    const { ask, seen } = await setUp(chat, script, { stream });
    expect((await ask()).choices[0].message).toMatchObject({ reasoning_content: "", reasoning_details: [needed] });
    expect(seen[1].request.messages.at(-2).reasoning_content).toBe("thought-0");
  });

  test("a retry leaves out reasoning that the provider neither stored nor encrypted", async () => {
    const script = [{ ...wrong(), thinking: { text: "thought-0" } }, done];
    const { ask, seen } = await setUp(responses, script, { stream, request: { store: false } });
    expect((await ask()).output_text).toBe(done.text);
    expect(marks(seen[1].init.body)).toEqual([]);
  });

  test("the provider's own search keeps its reasoning item, without the readable part", async () => {
    const whole = wholeOf(responses, signed(right, 1));
    whole.output.splice(1, 0, { type: "web_search_call", id: "ws_1" });
    const { output } = await (await setUp(responses, [wrong(), respond(responses, whole)], { stream })).ask();
    expect(output.slice(0, 2)).toMatchObject([{ id: "rs_0", summary: [] }, { id: "ws_1" }]);
  });
});
