import { Agent, type AgentInputItem, MemorySession, Runner, setTracingDisabled, tool, Usage } from "@openai/agents";
import { gateProvider } from "../../src/adapters/openai-agents.js";
import { type Driver, type Reply, type Scenario, type Turn, USAGE } from "./driver.js";

setTracingDisabled(true);

const usage = { inputTokens: USAGE.input, outputTokens: USAGE.output, totalTokens: USAGE.input + USAGE.output };

/** `native` holds items that only this framework has. */
function outputOf({ thinking, reasoning, text, calls = [], opaque, native = [] }: Reply & { native?: object[] }) {
  const signed = thinking && {
    type: "reasoning",
    content: [{ type: "input_text", text: thinking.text }],
    providerData: { anthropic: { signature: thinking.signature } },
  };
  const unsigned = reasoning && {
    type: "reasoning",
    id: reasoning.id,
    content: [{ type: "input_text", text: reasoning.text }],
    rawContent: [{ type: "reasoning_text", text: reasoning.text }],
    providerData: {
      encrypted_content: reasoning.encrypted,
      content: [{ type: "reasoning_text", text: reasoning.text }],
    },
  };
  // The SDK puts a chat message's unknown fields on its text.
  const said = { type: "output_text", text, ...(reasoning && { providerData: { reasoning_content: reasoning.text } }) };
  return [
    signed,
    unsigned,
    ...native,
    text && { type: "message", role: "assistant", status: "completed", content: [said] },
    ...calls.map(({ id, args, ...named }) => ({
      type: "function_call",
      callId: id,
      ...named,
      arguments: JSON.stringify(args),
      ...(opaque && { providerData: { google: { thoughtSignature: opaque } } }),
    })),
  ].filter(Boolean);
}

function toItems(turn: Turn): AgentInputItem[] {
  if (turn.role === "assistant") return outputOf(turn);
  if (turn.role !== "tool") return [{ role: turn.role, content: turn.text }];
  const output = { type: "text", text: turn.text } as const;
  return [{ type: "function_call_result", name: turn.name, callId: turn.callId, status: "completed", output }];
}

function toTurns({ systemInstructions, input }): Turn[] {
  const turns = [{ role: "system", text: systemInstructions }];
  for (const item of input) {
    if (item.type === "function_call_result") {
      turns.push({ role: "tool", callId: item.callId, text: item.output.text });
    } else if (item.type === "function_call" || item.role === "assistant") {
      if (turns.at(-1).role !== "assistant") turns.push({ role: "assistant", text: "", calls: [] });
      if (item.role) turns.at(-1).text += item.content[0].text;
      else turns.at(-1).calls.push({ id: item.callId, name: item.name, args: JSON.parse(item.arguments) });
    } else if (item.role) {
      turns.push({ role: item.role, text: item.content });
    }
  }
  return turns;
}

function scriptedModel(model: Scenario["model"]) {
  let count = 0;
  const ask = (request) =>
    model({
      turns: toTurns(request),
      tools: [request.tools, request.handoffs],
      forced: !["auto", "none", undefined].includes(request.modelSettings.toolChoice),
      native: request.input,
      signal: request.signal,
    });
  return {
    async getResponse(request) {
      const output = outputOf(await ask(request));
      return { output, usage: new Usage(usage), responseId: `resp_${++count}`, providerData: { output } };
    },
    async *getStreamedResponse(request) {
      const reply = await ask(request);
      const output = outputOf(reply);
      const providerData = { choices: [{ delta: { reasoning: reply.reasoning?.text } }] };
      yield { type: "response_started", providerData };
      if (reply.text) yield { type: "output_text_delta", delta: reply.text, providerData };
      await reply.pause;
      for (const item of output) yield { type: "model", event: item };
      yield { type: "response_done", response: { id: `resp_${++count}`, usage, output, providerData: { output } } };
    },
  };
}

/** `agent` changes the agent's configuration, and `run` adds to the options of the run. */
export const agentsDriverWith = ({ agent: extend = (config) => config, run: extra = {} } = {}): Driver => ({
  name: "openai-agents",
  carriesReasoning: true,
  async run({ gate, now, system, history, tools, model, stream, forceTool, manualThinking, signal, onText, timed }) {
    const scripted = scriptedModel(model);
    const provider = { getModel: () => scripted };
    const runner = new Runner({ modelProvider: gate ? gateProvider(provider, gate, { now }) : provider });
    const thinking = { providerOptions: { anthropic: { thinking: { type: "enabled", budgetTokens: 2000 } } } };
    const agent = new Agent(
      extend({
        name: "Returns",
        instructions: system,
        model: "scripted",
        modelSettings: { toolChoice: forceTool, providerData: manualThinking ? thinking : undefined },
        tools: tools.map(({ run, ...definition }) => tool({ ...definition, strict: false, execute: run })),
      }),
    );
    const session = timed ? undefined : new MemorySession();
    const result = await runner.run(agent, history.flatMap(toItems), { stream, session, signal, ...extra });
    const events = [];
    for await (const event of stream ? result : []) {
      if (event.data?.type === "output_text_delta") onText?.(event.data.delta);
      events.push(event.data ?? event.item?.rawItem);
    }
    await result.completed;
    // An aborted stream just ends.
    if (result.cancelled) signal.throwIfAborted();
    const { inputTokens, outputTokens } = result.state.usage;
    return {
      text: result.finalOutput,
      stored: timed ? [] : [await session.getItems(), result.history, result.state.toJSON()],
      client: [events, result.output, result.rawResponses],
      usage: { input: inputTokens, output: outputTokens },
    };
  },
});

export const agentsDriver = agentsDriverWith();
