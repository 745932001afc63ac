// The frameworks are imported late, so that a run which skips the examples does not wait for them.
import { expect, vi } from "vitest";
import { calls, getOrder, lastWords, refundOrder, request } from "../../../examples/adapters/returns-desk.js";
import { anthropic } from "../../adapters/fetch-anthropic-driver.js";
import { chat } from "../../adapters/fetch-chat-driver.js";
import { right } from "../../server/provider.js";
import { requestOf } from "../../server/setup.js";
import { codeGate, ts } from "../run.js";

/** The desk's tools in a framework's form, and the amounts that they have refunded. */
function deskTools(toTool) {
  const refunded = [];
  const run = ({ amount }) => {
    refunded.push(amount);
    return "Refund sent.";
  };
  return { refunded, tools: [getOrder, { ...refundOrder, run }].map(toTool) };
}

async function inLangChain(project, text) {
  const { AIMessage, createMiddleware, fakeModel, tool } = await import("langchain");
  const { tools, refunded } = deskTools((each) => tool(each.run, each));
  const model = fakeModel();
  for (const call of calls) model.respondWithTools([call]);
  model.respond(new AIMessage(lastWords));
  const other = createMiddleware({ name: "other" });
  const given = { gate: await codeGate(project), model, tools, other, userText: request };
  const { messages } = await ts(project, text, given, "messages");
  expect([refunded, messages.at(-1).text]).toEqual([[204], lastWords]);
}

export const adapters = {
  "adapters.md#langchain": inLangChain,
  "adapters.md#a-graph-of-your-own": inLangChain,

  async "adapters.md#vercel-ai-sdk"(project, text) {
    const { MockLanguageModelV4 } = await import("ai/test");
    const { tools, refunded } = deskTools(({ name, schema, run }) => [name, { inputSchema: schema, execute: run }]);
    const doGenerate = vi.fn();
    const reply = (part, unified) => ({
      content: [part],
      finishReason: { unified },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    });
    for (const { id, name, args } of calls) {
      const part = { type: "tool-call", toolCallId: id, toolName: name, input: JSON.stringify(args) };
      doGenerate.mockResolvedValueOnce(reply(part, "tool-calls"));
    }
    doGenerate.mockResolvedValueOnce(reply({ type: "text", text: lastWords }, "stop"));
    const model = new MockLanguageModelV4({ doGenerate });
    const given = { gate: await codeGate(project), model, tools: Object.fromEntries(tools), userText: request };
    const answer = await ts(project, text, given, "text");
    expect([refunded, answer.text]).toEqual([[204], lastWords]);
  },

  async "adapters.md#openai-agents-sdk"(project, text) {
    const { Agent, OpenAIProvider, run, setOpenAIAPI, tool } = await import("@openai/agents");
    setOpenAIAPI("chat_completions"); // The mock provider repeats the ids of Responses items.
    const { tools, refunded } = deskTools((each) => tool({ ...each, parameters: each.schema, execute: each.run }));
    const given = { gate: await codeGate(project), model: await new OpenAIProvider().getModel("gpt-4.1"), tools };
    const { runner, agent } = await ts(project, text, given, "runner, agent");
    await runner.run(new Agent({ name: "Named by a string", model: "gpt-4.1", tools }), request);
    await run(agent, request);
    expect(refunded).toEqual([204, 204]);
  },

  async "clients.md#the-plain-openai-and-anthropic-clients"(project, text) {
    const clients = await ts(project, text, { gate: await codeGate(project) }, "openai, anthropic");
    expect(chat.read(await clients.openai.chat.completions.create(requestOf(chat)))).toMatchObject(right);
    expect(anthropic.read(await clients.anthropic.messages.create(requestOf(anthropic)))).toMatchObject(right);
  },
};
