import type { BaseChatModel, BindToolsInput } from "@langchain/core/language_models/chat_models";
import {
  type AIMessage,
  type BaseMessage,
  type BaseMessageLike,
  coerceMessageLikeToMessage,
} from "@langchain/core/messages";
import { ensureConfig, getCallbackManagerForConfig, Runnable, type RunnableConfig } from "@langchain/core/runnables";
import { AsyncLocalStorageProviderSingleton } from "@langchain/core/singletons";
import { type AgentMiddleware, createMiddleware, type ModelRequest, toolStrategy } from "langchain";
import { InputError } from "../errors.js";
import type { Gate } from "../gate/gate.js";
import type { AdapterOptions } from "./guard-reply.js";
import { guardCall } from "./langchain/guard-call.js";

export type { AdapterOptions };

export interface ModelOptions extends AdapterOptions {
  tools: BindToolsInput[];
  /** The second argument of `bindTools`, such as `{ tool_choice: "any" }`. */
  bind?: Parameters<NonNullable<BaseChatModel["bindTools"]>>[1];
}

const relaxed = (toolChoice: unknown): "none" | undefined => (toolChoice === "none" ? "none" : undefined);

/** LangChain names the tool for a structured answer after its schema's title, or else `extract-N`. */
function isAnswerTool(
  name: string,
  { responseFormat, tools }: Pick<ModelRequest, "responseFormat" | "tools">,
): boolean {
  if (!responseFormat || tools.some((tool) => tool.name === name)) return false;
  return (
    name.startsWith("extract-") || toolStrategy(responseFormat as never).some((answer) => Object(answer).name === name)
  );
}

/** Middleware for `createAgent` that lets only checked replies out of the model. List it last. */
export function gateMiddleware(gate: Gate, options: AdapterOptions = {}): AgentMiddleware {
  return createMiddleware({
    name: "kevgate",
    wrapModelCall(request, handler) {
      const { model, modelSettings, systemMessage, messages, tools, toolChoice } = request;
      return guardCall(gate, options, {
        messages: request.systemPrompt ? [systemMessage, ...messages] : messages,
        tools,
        model,
        settings: modelSettings,
        config: AsyncLocalStorageProviderSingleton.getRunnableConfig() ?? {},
        isAnswer: ({ name }) => isAnswerTool(name, request),
        send: (feedback) =>
          handler(
            feedback ? { ...request, messages: [...messages, ...feedback], toolChoice: relaxed(toolChoice) } : request,
          ),
      });
    },
  });
}

/** A `RunnableLambda` would be a run of its own, which costs more than the gate does. */
class GatedModel extends Runnable<BaseMessageLike[], AIMessage> {
  lc_namespace = ["kevgate"];
  readonly #call: (messages: BaseMessage[], config: RunnableConfig) => Promise<AIMessage>;

  constructor(call: (messages: BaseMessage[], config: RunnableConfig) => Promise<AIMessage>) {
    super();
    this.#call = call;
  }

  async invoke(input: BaseMessageLike[], given?: RunnableConfig): Promise<AIMessage> {
    const config = ensureConfig(given);
    if (Array.isArray(config.callbacks)) config.callbacks = await getCallbackManagerForConfig(config);
    return this.#call(input.map(coerceMessageLikeToMessage), config);
  }
}

/** Stands in for `model.bindTools(tools)` in a node of your own graph. */
export function gateModel(
  model: BaseChatModel,
  gate: Gate,
  { tools, bind, ...options }: ModelOptions,
): Runnable<BaseMessageLike[], AIMessage> {
  if (!model.bindTools) throw new InputError("gateModel needs a chat model to which no tools are bound yet");
  const first = model.bindTools(tools, bind);
  const again = model.bindTools(tools, { ...bind, tool_choice: relaxed(bind?.tool_choice) });
  return new GatedModel((messages, config) =>
    guardCall<AIMessage>(gate, options, {
      messages,
      tools,
      model,
      settings: { ...bind, ...config },
      config,
      send: (feedback) =>
        feedback ? again.invoke([...messages, ...feedback], config) : first.invoke(messages, config),
    }),
  );
}
