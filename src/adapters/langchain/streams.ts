import {
  BaseCallbackHandler,
  callbackHandlerPrefersChatModelStreamEvents,
  callbackHandlerPrefersStreaming,
} from "@langchain/core/callbacks/base";
import type { CallbackManager } from "@langchain/core/callbacks/manager";
import { convertChunksToEvents } from "@langchain/core/language_models/compat";
import { type AIMessage, AIMessageChunk, type BaseMessage } from "@langchain/core/messages";
import { ChatGenerationChunk } from "@langchain/core/outputs";
import type { RunnableConfig } from "@langchain/core/runnables";
import { isBaseTracer } from "@langchain/core/tracers/base";
import { textOf } from "../chat.js";
import { fieldsOf } from "./translate.js";

const wantsStream = (handler: BaseCallbackHandler): boolean =>
  Boolean(callbackHandlerPrefersStreaming(handler) || callbackHandlerPrefersChatModelStreamEvents(handler));

/** Every stream of LangChain's and LangGraph's is a callback handler. Tracers are for the operator, and see it all. */
const feedsClient = (handler: BaseCallbackHandler): boolean =>
  wantsStream(handler) || (handler.handleLLMNewToken !== undefined && !isBaseTracer(handler));

/** Keeps the provider's request a streamed one: some refuse long replies otherwise. */
const keepStreaming = Object.assign(BaseCallbackHandler.fromMethods({}), { lc_prefer_streaming: true });

/** Within a run, the callbacks have been gathered in a manager, if there are any. */
const isManager = (callbacks: RunnableConfig["callbacks"]): callbacks is CallbackManager =>
  callbacks !== undefined && !Array.isArray(callbacks);

function only(manager: CallbackManager, keep: (handler: BaseCallbackHandler) => boolean): CallbackManager {
  const copy = manager.copy();
  for (const handler of manager.handlers) if (!keep(handler)) copy.removeHandler(handler);
  return copy;
}

/**
 * Runs model calls that no client's stream hears of. The `nostream` tag would not do: `streamEvents` ignores it, and
 * it is lost when other middleware swaps the model. The agent calls its model with this very config.
 */
export async function unheard<Result>(config: RunnableConfig, call: () => Promise<Result> | Result): Promise<Result> {
  const { callbacks } = config;
  if (!isManager(callbacks)) return call();
  const quiet = only(callbacks, (handler) => !feedsClient(handler));
  if (callbacks.handlers.some(wantsStream)) quiet.addHandler(keepStreaming);
  config.callbacks = quiet;
  try {
    return await call();
  } finally {
    config.callbacks = callbacks;
  }
}

/** Sends the accepted reply down the clients' streams, as a model call of one chunk. */
export async function announce(config: RunnableConfig, input: BaseMessage[], message: AIMessage): Promise<void> {
  const { callbacks, metadata = {} } = config;
  if (!isManager(callbacks) || !callbacks.handlers.some(feedsClient)) return;
  const clients = only(callbacks, feedsClient);
  clients.addMetadata(metadata);
  const [run] = await clients.handleChatModelStart({ lc: 1, type: "not_implemented", id: ["kevgate"] }, [input]);

  const text = textOf(message.content);
  const tool_call_chunks = message.tool_calls?.map(({ id, name, args }, place) => ({
    type: "tool_call_chunk" as const,
    id,
    name,
    args: JSON.stringify(args),
    // Calls are numbered along with the blocks of content.
    index: place + (typeof message.content === "string" ? 1 : message.content.length),
  }));
  const chunk = new ChatGenerationChunk({
    text,
    message: new AIMessageChunk({ ...fieldsOf(message), tool_call_chunks }),
  });
  await run?.handleLLMNewToken(text, undefined, undefined, undefined, undefined, { chunk });
  if (clients.handlers.some(callbackHandlerPrefersChatModelStreamEvents)) {
    const chunks = (async function* () {
      yield chunk;
    })();
    for await (const event of convertChunksToEvents(chunks)) await run?.handleChatModelStreamEvent(event);
  }
  const generation = { text, message };
  await run?.handleLLMEnd({ generations: [[generation]] });
}
