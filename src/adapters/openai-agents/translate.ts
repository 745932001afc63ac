import type { AgentInputItem, ModelRequest, ModelResponse, protocol } from "@openai/agents";
import { ChatBuilder } from "../../conversation/chat-builder.js";
import type { ChatMessage } from "../../conversation/openai.js";
import type { GuardRequest, Retry } from "../../gate/guard-types.js";
import { assistantMessage, textOf } from "../chat.js";
import { resultsFor } from "../guard-reply.js";
import { hiddenConversation, refuseSettings, uncheckedTool } from "../refusals.js";

type Output = ModelResponse["output"];
type Named = { name: string; namespace?: string | undefined };

/** The SDK marks a declined call in no other way. */
const DECLINED = "Tool execution was not approved.";
const ACTIONS = new Set(["computer_call", "shell_call", "apply_patch_call"]);

const qualified = ({ name, namespace }: Named): string =>
  namespace && namespace !== name ? `${namespace}.${name}` : name;

/** Reads one request, and the replies to it, as chat messages. */
export class Translator {
  readonly #request: ModelRequest;
  readonly #input: AgentInputItem[];
  /** A namespace must not hide a write from its checks, so it is left out of a name that is clear without it. */
  readonly #shortNames = new Map<string, string>();

  constructor(request: ModelRequest) {
    const { input, tools } = request;
    this.#request = request;
    this.#input = typeof input === "string" ? [{ role: "user", content: input }] : input;
    for (const tool of tools) {
      const isClear = (): boolean => tools.every((other) => other === tool || other.name !== tool.name);
      if (qualified(tool) !== tool.name && isClear()) this.#shortNames.set(qualified(tool), tool.name);
    }
  }

  readRequest(): GuardRequest {
    const { conversationId, previousResponseId, prompt, modelSettings, systemInstructions, tools } = this.#request;
    refuseSettings({ conversationId, previousResponseId, ...modelSettings.providerData });
    if (prompt) throw hiddenConversation("a stored prompt");
    const system = systemInstructions ? [{ role: "system", content: systemInstructions }] : [];
    return {
      messages: [...system, ...this.#history()],
      tools: tools.flatMap((tool) => {
        if (tool.type === "function") return [{ name: this.#nameOf(tool), parameters: tool.parameters }];
        if (tool.type === "hosted_tool" && tool.providerData?.type !== "mcp") return [];
        throw uncheckedTool(`the tool ${tool.name}`);
      }),
    };
  }

  toProposal(output: Output): ChatMessage {
    const action = output.find(({ type }) => ACTIONS.has(type ?? ""));
    if (action) throw uncheckedTool(`a ${action.type}`);
    const { all, shown } = this.#callsOf(output);
    // The words that go with a hand-off to another agent are no give-up.
    const said = all.length > 0 && shown.length === 0 ? [] : output;
    const calls = shown.map((call) => ({ id: call.callId, name: this.#nameOf(call), arguments: call.arguments }));
    return assistantMessage(
      textOf(said.flatMap((item) => ("role" in item && item.role === "assistant" ? item.content : []))),
      calls,
    );
  }

  retryRequest(retry: Retry<{ output: Output }>): ModelRequest {
    const { modelSettings } = this.#request;
    // A search for tools that the client runs would stay unanswered.
    const output = retry.proposal.output.filter(
      (item) => item.type !== "tool_search_call" || item.execution !== "client",
    );
    const { all, shown } = this.#callsOf(output);
    const feedback = resultsFor(retry, all, shown).map(
      ([{ name, namespace, callId, caller }, text]): AgentInputItem => ({
        type: "function_call_result",
        status: "completed",
        output: { type: "text", text },
        name,
        namespace,
        callId,
        caller,
      }),
    );
    if (retry.userMessage) feedback.push({ role: "user", content: retry.userMessage });
    const isForced = !["auto", "none", undefined].includes(modelSettings.toolChoice);
    return {
      ...this.#request,
      input: [...this.#input, ...output, ...feedback],
      modelSettings: isForced ? { ...modelSettings, toolChoice: "auto" } : modelSettings,
    };
  }

  /** The SDK's hand-offs go from agent to agent and change no record, so the gate is not shown them. */
  #callsOf(output: Output): Record<"all" | "shown", protocol.FunctionCallItem[]> {
    const all = output.filter((item) => item.type === "function_call");
    const isHandoff = ({ name, namespace }: Named): boolean =>
      !namespace && this.#request.handoffs.some(({ toolName }) => toolName === name);
    return { all, shown: all.filter((call) => !isHandoff(call)) };
  }

  #nameOf(named: Named): string {
    return this.#shortNames.get(qualified(named)) ?? qualified(named);
  }

  #history(): ChatMessage[] {
    const chat = new ChatBuilder();
    for (const item of this.#input) {
      if ("role" in item) {
        if (item.role === "assistant") chat.say(textOf(item.content));
        else chat.hear(item.role, textOf(item.content), "input");
      } else if (item.type === "function_call") {
        chat.call(item.callId, this.#nameOf(item), item.arguments);
      } else if (item.type === "function_call_result") {
        const { output, callId, status } = item;
        const text = textOf(typeof output === "string" || Array.isArray(output) ? output : [output]);
        chat.result(callId, text, status === "incomplete" || text === DECLINED);
      } else if (item.type === "hosted_tool_call") {
        chat.call(item.id, item.name, item.arguments);
        chat.result(item.id, item.output ?? "", item.status === "failed");
      } else if (item.type === "compaction") {
        throw hiddenConversation("a compacted history");
      }
    }
    return chat.messages;
  }
}
