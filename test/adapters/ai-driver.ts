import { generateText, isStepCount, jsonSchema, type ModelMessage, streamText, tool, wrapLanguageModel } from "ai";
import { gateMiddleware } from "../../src/adapters/ai.js";
import { type Driver, type Reply, type Scenario, type Turn, USAGE } from "./driver.js";

export const usage = {
  inputTokens: { total: USAGE.input, noCache: USAGE.input, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: USAGE.output, text: USAGE.output, reasoning: 0 },
};

function toMessage(turn: Turn): ModelMessage {
  if (turn.role === "tool") {
    const output = { type: "text", value: turn.text } as const;
    return { role: "tool", content: [{ type: "tool-result", toolCallId: turn.callId, toolName: turn.name, output }] };
  }
  if (turn.role !== "assistant") return { role: turn.role, content: turn.text };
  const calls = turn.calls.map(({ id, name, args }) => ({
    type: "tool-call",
    toolCallId: id,
    toolName: name,
    input: args,
  }));
  return { role: "assistant", content: [{ type: "text", text: turn.text }, ...calls] };
}

function toTurns({ role, content }): Turn[] {
  if (role === "system") return [{ role, text: content }];
  if (role === "tool")
    return content.map(({ toolCallId, output }) => ({ role, callId: toolCallId, text: output.value }));
  const parts = (kind) => content.filter(({ type }) => type === kind);
  const text = parts("text")
    .map((part) => part.text)
    .join("");
  const calls = parts("tool-call")
    .filter((call) => !call.providerExecuted)
    .map((call) => ({ id: call.toolCallId, name: call.toolName, args: call.input }));
  return [role === "user" ? { role, text } : { role, text, calls }];
}

/** OpenRouter repeats the reasoning in the metadata of calls and of the whole reply. */
const detailsOf = ({ reasoning }: Reply) =>
  reasoning && { openrouter: { reasoning_details: [{ type: "reasoning.text", text: reasoning.text }] } };

/** `native` holds parts that only this framework has. */
function contentOf({ thinking, reasoning, text, calls = [], opaque, native = [] }: Reply & { native?: object[] }) {
  const signed = { anthropic: { signature: thinking?.signature } };
  const sealed = { openai: { itemId: reasoning?.id, reasoningEncryptedContent: reasoning?.encrypted } };
  return [
    ...(thinking ? [{ type: "reasoning", text: thinking.text, providerMetadata: signed }] : []),
    ...(reasoning ? [{ type: "reasoning", text: reasoning.text, providerMetadata: sealed }] : []),
    ...native,
    ...(text ? [{ type: "text", text }] : []),
    ...calls.map(({ id, name, args }) => ({
      type: "tool-call",
      toolCallId: id,
      toolName: name,
      input: JSON.stringify(args),
      providerMetadata: opaque ? { google: { thoughtSignature: opaque } } : detailsOf({ reasoning }),
    })),
  ];
}

const finishReasonOf = ({ calls }: Reply) => ({ unified: calls?.length ? "tool-calls" : "stop", raw: undefined });

async function* partsOf(reply: Reply) {
  yield { type: "stream-start", warnings: [] };
  if (reply.reasoning) yield { type: "raw", rawValue: { delta: reply.reasoning.text } };
  for (const part of contentOf(reply)) {
    const { type, text, providerMetadata, toolCallId, toolName, input, providerExecuted } = part;
    if (type === "text" || type === "reasoning") {
      yield { type: `${type}-start`, id: "0" };
      yield { type: `${type}-delta`, id: "0", delta: text };
      yield { type: `${type}-delta`, id: "0", delta: "", providerMetadata };
      yield { type: `${type}-end`, id: "0" };
      if (type === "text") await reply.pause;
      continue;
    }
    if (type === "tool-call") {
      yield { type: "tool-input-start", id: toolCallId, toolName, providerExecuted };
      yield { type: "tool-input-delta", id: toolCallId, delta: input };
      yield { type: "tool-input-end", id: toolCallId };
    }
    yield part;
  }
  yield { type: "finish", finishReason: finishReasonOf(reply), usage, providerMetadata: detailsOf(reply) };
}

function scriptedModel(model: Scenario["model"]) {
  const ask = ({ prompt, tools, toolChoice, abortSignal }) =>
    model({
      turns: prompt.flatMap(toTurns),
      tools,
      forced: ["required", "tool"].includes(toolChoice?.type),
      native: prompt,
      signal: abortSignal,
    });
  return {
    specificationVersion: "v4",
    provider: "test",
    modelId: "scripted",
    supportedUrls: {},
    async doGenerate(params) {
      const reply = await ask(params);
      const request = { body: params.prompt };
      return {
        content: contentOf(reply),
        finishReason: finishReasonOf(reply),
        usage,
        warnings: [],
        request,
        response: { body: reply.reasoning?.text },
        providerMetadata: detailsOf(reply),
      };
    },
    async doStream(params) {
      return { stream: ReadableStream.from(partsOf(await ask(params))), request: { body: params.prompt } };
    },
  };
}

/** `extend` changes the options of `generateText` or `streamText`. */
export const aiDriverWith = (extend = (options) => options): Driver => ({
  name: "ai",
  carriesReasoning: true,
  async run({ gate, now, system, history, tools, model, stream, forceTool, manualThinking, signal, onText }) {
    const bare = scriptedModel(model);
    const options = extend({
      model: gate ? wrapLanguageModel({ model: bare, middleware: gateMiddleware(gate, { now }) }) : bare,
      instructions: system,
      messages: history.map(toMessage),
      tools: Object.fromEntries(
        tools.map(({ name, description, parameters, run }) => [
          name,
          tool({ description, inputSchema: jsonSchema(parameters), execute: async (args) => run(args) }),
        ]),
      ),
      toolChoice: forceTool && { type: "tool", toolName: forceTool },
      providerOptions: manualThinking
        ? { anthropic: { thinking: { type: "enabled", budgetTokens: 2000 } } }
        : undefined,
      stopWhen: isStepCount(10),
      abortSignal: signal,
      // All that a user can have kept, so that the tests search it for the feedback.
      include: { requestBody: true, requestMessages: true, responseBody: true, rawChunks: true },
    });
    const result = stream ? streamText({ ...options, onError() {} }) : await generateText(options);
    const parts = [];
    for await (const part of stream ? result.stream : []) {
      if (part.type === "error") throw part.error;
      if (part.type === "abort") throw signal.reason;
      if (part.type === "text-delta") onText?.(part.text);
      parts.push(part);
    }
    const { inputTokens, outputTokens } = await result.usage;
    return {
      text: await result.text,
      stored: await result.responseMessages,
      client: [parts, await result.steps],
      usage: { input: inputTokens, output: outputTokens },
    };
  },
});

export const aiDriver = aiDriverWith();
