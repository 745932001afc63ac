import { randomUUID } from "node:crypto";
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, AIMessageChunk, HumanMessage, SystemMessage, ToolMessage } from "@langchain/core/messages";
import { ChatGenerationChunk } from "@langchain/core/outputs";
import { END, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { createAgent, tool } from "langchain";
import { gateMiddleware, gateModel } from "../../src/adapters/langchain.js";
import { type Driver, type Reply, type Scenario, type Turn, USAGE } from "./driver.js";

const usage_metadata = {
  input_tokens: USAGE.input,
  output_tokens: USAGE.output,
  total_tokens: USAGE.input + USAGE.output,
};

function toMessage(turn: Turn) {
  if (turn.role === "tool") return new ToolMessage({ content: turn.text, tool_call_id: turn.callId, name: turn.name });
  return turn.role === "assistant"
    ? new AIMessage({ content: turn.text, tool_calls: turn.calls })
    : new HumanMessage(turn.text);
}

function toTurn({ type, content, tool_calls, tool_call_id }): Turn {
  const text = typeof content === "string" ? content : content.map((block) => block.text ?? "").join("");
  if (type === "ai")
    return { role: "assistant", text, calls: tool_calls.map(({ id, name, args }) => ({ id, name, args })) };
  return type === "tool"
    ? { role: "tool", text, callId: tool_call_id }
    : { role: type === "human" ? "user" : type, text };
}

/** The places that the block translators of @langchain/core read reasoning from. */
function reasoningChunk({ text, id, encrypted }: Reply["reasoning"]) {
  const item = { type: "reasoning", id, summary: [{ type: "summary_text", text }], encrypted_content: encrypted };
  const blocks = [
    { type: "reasoning", reasoning: text },
    { type: "thinking", thinking: text },
    { type: "reasoning_content", reasoningText: { text } },
    { type: "non_standard", value: item },
  ];
  const reasoning_details = [{ type: "reasoning.summary", summary: text }];
  return {
    content: blocks.map((block, place) => ({ ...block, index: place + 10 })),
    additional_kwargs: { reasoning: item, reasoning_content: text, reasoning_details },
    response_metadata: { output: [item] },
  };
}

function* chunksOf({ thinking, reasoning, text = "", calls = [], opaque }: Reply) {
  if (thinking) {
    yield { content: [{ type: "thinking", index: 0, thinking: thinking.text, signature: thinking.signature }] };
  }
  if (reasoning) yield reasoningChunk(reasoning);
  yield { content: thinking || reasoning ? [{ type: "text", index: 1, text }] : text };
  for (const [place, { id, name, args }] of calls.entries()) {
    const written = typeof args === "string" ? args : JSON.stringify(args);
    yield { content: "", tool_call_chunks: [{ type: "tool_call_chunk", index: place + 2, id, name, args: written }] };
  }
  yield { content: "", usage_metadata, additional_kwargs: opaque ? { thoughtSignature: opaque } : {} };
}

export class ScriptedModel extends BaseChatModel {
  #model: Scenario["model"];
  thinking: object | undefined;

  constructor(model: Scenario["model"], manualThinking = false) {
    super({});
    this.#model = model;
    this.thinking = manualThinking ? { type: "enabled", budget_tokens: 2000 } : undefined;
  }

  _llmType() {
    return "scripted";
  }

  bindTools(tools, options) {
    return this.withConfig({ ...options, tools: tools.map((bound) => bound.name ?? bound.function?.name) });
  }

  async *_streamResponseChunks(messages, { tools, tool_choice, signal }, runManager) {
    const forced = ![undefined, "auto", "none"].includes(tool_choice);
    const reply = await this.#model({ turns: messages.map(toTurn), tools, forced, native: messages, signal });
    const id = randomUUID();
    for (const fields of chunksOf(reply)) {
      const message = new AIMessageChunk({ id, ...fields });
      const chunk = new ChatGenerationChunk({ message, text: message.text });
      yield chunk;
      await runManager?.handleLLMNewToken(chunk.text, undefined, undefined, undefined, undefined, { chunk });
      if (chunk.text) await reply.pause;
    }
  }

  async _generate(messages, options, runManager) {
    let whole;
    for await (const chunk of this._streamResponseChunks(messages, options, runManager))
      whole = whole?.concat(chunk) ?? chunk;
    const { id, content, tool_calls, invalid_tool_calls, additional_kwargs, response_metadata } = whole.message;
    const message = new AIMessage({
      id,
      content,
      tool_calls,
      invalid_tool_calls,
      additional_kwargs,
      response_metadata,
      usage_metadata,
    });
    return { generations: [{ text: whole.text, message }] };
  }
}

export const agentWith =
  (extend = (params) => params) =>
  ({ gate, now, system, forceTool }: Scenario, { model, tools, checkpointer }) => {
    const toolChoice = { type: "function", function: { name: forceTool } };
    const force = { name: "force", wrapModelCall: (request, handler) => handler({ ...request, toolChoice }) };
    const middleware = [forceTool && force, gate && gateMiddleware(gate, { now })].filter(Boolean);
    return createAgent(extend({ model, tools, systemPrompt: system, middleware, checkpointer }));
  };

function ownGraph({ gate, now, system, forceTool }: Scenario, { model, tools, checkpointer }) {
  const bind = { tool_choice: forceTool };
  const llm = gate ? gateModel(model, gate, { tools, bind, now }) : model.bindTools(tools, bind);
  return new StateGraph(MessagesAnnotation)
    .addNode("agent", async ({ messages }) => ({
      messages: [await llm.invoke([new SystemMessage(system), ...messages])],
    }))
    .addNode("tools", new ToolNode(tools))
    .addEdge(START, "agent")
    .addConditionalEdges("agent", toolsCondition, ["tools", END])
    .addEdge("tools", "agent")
    .compile({ checkpointer });
}

async function messagesAndUpdates(agent, input, config, { onText }: Scenario) {
  const events = [];
  for await (const [mode, event] of await agent.stream(input, { ...config, streamMode: ["messages", "updates"] })) {
    if (mode === "messages" && event[0].type === "ai" && event[0].text) onText?.(event[0].text);
    events.push(mode === "messages" ? event[0] : event);
  }
  return events;
}

/** `build` makes the agent, and `listen` runs it streamed and gives what the client saw. */
export const langchainDriverWith = ({
  name = "langchain",
  build = agentWith(),
  listen = messagesAndUpdates,
}): Driver => ({
  name,
  carriesReasoning: true,
  async run(scenario) {
    const { history, stream, signal, timed } = scenario;
    const checkpointer = timed ? undefined : new MemorySaver();
    const agent = build(scenario, {
      model: new ScriptedModel(scenario.model, scenario.manualThinking),
      tools: scenario.tools.map(({ run, parameters, ...named }) => tool(run, { ...named, schema: parameters })),
      checkpointer,
    });
    const input = { messages: history.map(toMessage) };
    const config = { configurable: { thread_id: "thread" }, signal };
    const client = await (stream ? listen(agent, input, config, scenario) : agent.invoke(input, config));
    const stored = [];
    for await (const saved of checkpointer?.list(config) ?? []) stored.push(saved);
    const messages = stored[0]?.checkpoint.channel_values.messages ?? [];
    const total = (field) => messages.reduce((sum, message) => sum + (message.usage_metadata?.[field] ?? 0), 0);
    const usage = { input: total("input_tokens"), output: total("output_tokens") };
    return { text: messages.at(-1)?.text, stored, client, usage };
  },
});

export const langchainDriver = langchainDriverWith({});
export const langgraphDriver = langchainDriverWith({ name: "langgraph", build: ownGraph });
