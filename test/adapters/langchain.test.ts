import { providerStrategy, toolStrategy } from "langchain";
import { describe, expect, test } from "vitest";
import { gateModel } from "../../src/adapters/langchain.js";
import { refund, returnsDesk } from "./driver.js";
import { agentWith, langchainDriver, langchainDriverWith, langgraphDriver, ScriptedModel } from "./langchain-driver.js";
import { adapterSuite, done, expectRefusal, FEEDBACK, json, play, REJECTED, right, spiedGate, wrong } from "./suite.js";

adapterSuite(langchainDriver);
adapterSuite(langgraphDriver);

const withParams = (change) =>
  langchainDriverWith({ build: agentWith((params) => ({ ...params, ...change(params) })) });
const changing = (fields) => ({
  name: "change",
  wrapModelCall: (request, handler) => handler({ ...request, ...fields }),
});

async function collect(stream) {
  const events = [];
  for await (const event of await stream) events.push(event);
  return events;
}

const listeners = {
  messages: async (agent, input, config) =>
    (await collect(agent.stream(input, { ...config, streamMode: "messages" }))).map(([message]) => message),
  "streamEvents v2": async (agent, input, config) =>
    (await collect(agent.streamEvents(input, { ...config, version: "v2" }))).filter(({ event }) =>
      /chat_model/.test(event),
    ),
  "streamEvents v3": async (agent, input, config) =>
    (await collect(agent.streamEvents(input, { ...config, version: "v3" }))).filter(
      ({ method }) => method === "messages",
    ),
  async "a token callback"(agent, input, config) {
    const chunks = [];
    const handleLLMNewToken = (...args) => void chunks.push(args.at(-1).chunk);
    await agent.invoke(input, { ...config, callbacks: [{ handleLLMNewToken, awaitHandlers: true }] });
    return chunks;
  },
};

describe.each(Object.entries(listeners))("a client that listens to %s", (_, listen) => {
  const driver = langchainDriverWith({ listen });

  test("hears the accepted replies and nothing of the discarded one", async () => {
    const { client } = await play(driver, [wrong(), right, done], { stream: true });
    for (const text of [right.text, "call_right", done.text]) expect(client).toContain(text);
    for (const text of [REJECTED, "call_wrong", FEEDBACK]) expect(client).not.toContain(text);
  });

  test("hears the plain reply of a held write", async () => {
    const { client, text } = await play(driver, [wrong(), wrong(), wrong()], { stream: true });
    expect(client).toContain(json(text).slice(1, -1));
    expect(client).not.toContain(REJECTED);
  });
});

test("outside a graph, a gated model keeps a discarded reply from the call's own callbacks", async () => {
  const { gate } = await spiedGate();
  const script = [wrong(), done];
  const tokens = [];
  const llm = gateModel(new ScriptedModel(() => script.shift()), gate, { tools: returnsDesk.tools });
  const callbacks = [{ handleLLMNewToken: (token) => void tokens.push(token), awaitHandlers: true }];
  const reply = await llm.invoke(["Refund order T-4172."], { callbacks });
  expect([reply.text, ...tokens]).toEqual([done.text, done.text]);
});

test("the messages stream has each reply once", async () => {
  const { client } = await play(langchainDriverWith({ listen: listeners.messages }), [wrong(), right, done], {
    stream: true,
  });
  for (const { text } of [right, done]) expect(client.split(text)).toHaveLength(2);
});

test("a model that later middleware swaps in is gated and unheard too", async () => {
  const script = [wrong(), right, done];
  const swap = changing({ model: new ScriptedModel(() => script.shift()) });
  const { ran, client } = await play(
    withParams(({ middleware }) => ({ middleware: [...middleware, swap] })),
    [],
    { stream: true },
  );
  expect(ran).toEqual([{ refund_order: 204 }]);
  expect(client).not.toContain(REJECTED);
});

describe.each([false, true])("langchain (streamed: %s)", (stream) => {
  const schema = {
    title: "Outcome",
    type: "object",
    properties: { refunded: { type: "number" } },
    required: ["refunded"],
  };
  const answer = (args, id = "call_answer") => ({ id, name: "Outcome", args });
  const answering = withParams(() => ({ responseFormat: toolStrategy(schema) }));

  test("does not take the tool of a structured answer for a write", async () => {
    const outcome = await play(answering, [wrong(), { calls: [answer({ refunded: 0 })] }], { stream });
    expect(outcome.client).toContain('"structuredResponse":{"refunded":0}');
    expect(outcome.usage.output).toBe(14);
    expect(outcome.stored + outcome.client).not.toContain(REJECTED);
  });

  test("leaves an invalid structured answer to LangChain", async () => {
    const { requests } = await play(
      answering,
      [{ calls: [answer({}, "call_0")] }, { calls: [answer({ refunded: 0 })] }],
      { stream },
    );
    expect(requests[1].turns.at(-1).text).toContain("Failed to parse structured output");
  });

  test("stops where LangChain would store a flagged write beside an invalid structured answer", async () => {
    const script = [{ calls: [answer({}), refund(240, "call_wrong")] }];
    await expect(play(answering, script, { stream })).rejects.toThrow("invalid structured answer");
  });

  test("checks a write that comes with a provider's structured answer", async () => {
    const driver = withParams(() => ({ responseFormat: providerStrategy(schema) }));
    const { ran } = await play(driver, [{ ...wrong(), text: '{"refunded":240}' }, { text: '{"refunded":0}' }], {
      stream,
    });
    expect(ran).toEqual([]);
  });

  test("flags a tool that other middleware has hidden from the model", async () => {
    const driver = withParams(({ middleware, tools }) => ({
      middleware: [changing({ tools: [tools[0]] }), ...middleware],
    }));
    const { ran } = await play(driver, [right, done], { stream });
    expect(ran).toEqual([]);
  });

  test("removes a revised reply's reasoning in think tags", async () => {
    const revised = { ...right, text: `<think>I was told: ${FEEDBACK}.</think>\n${right.text}` };
    const { stored, client, requests } = await play(langchainDriver, [wrong(), revised, done], { stream });
    expect(stored + client).not.toContain(FEEDBACK);
    expect(requests[2].turns.at(-2).text).toBe(right.text);
  });

  test("answers a call whose arguments did not parse", async () => {
    const { requests } = await play(
      langchainDriver,
      [{ calls: [{ ...refund(204, "call_cut"), args: "oops" }] }, done],
      { stream },
    );
    expect(requests[1].turns.at(-1)).toMatchObject({ callId: "call_cut", text: expect.stringContaining("JSON") });
  });

  test("shows the gate a list of records that LangChain takes for content blocks", async () => {
    const { gate, guard } = await spiedGate();
    const tools = [{ ...returnsDesk.tools[0], run: () => [{ type: "tent", text: "Two-person", price: 240 }] }];
    await play(
      langchainDriver,
      [{ calls: [{ id: "call_0", name: "get_order", args: { order_id: "T-4172" } }] }, done],
      { stream, gate, tools },
    );
    expect(JSON.parse(guard.mock.calls[1][0].messages.at(-1).content)).toMatchObject([{ price: 240 }]);
  });

  const stored = changing({ modelSettings: { previous_response_id: "resp_0" } });

  test.each([
    ["previous_response_id", withParams(({ middleware }) => ({ middleware: [stored, ...middleware] }))],
    ["a hosted MCP tool", withParams(({ tools }) => ({ tools: [...tools, { type: "mcp", server_label: "orders" }] }))],
  ])("refuses %s, except in shadow mode", (cause, driver) => expectRefusal(driver, cause, stream));
});
