import {
  type Model,
  type ModelProvider,
  type ModelRequest,
  type ModelResponse,
  type StreamEvent,
  Usage,
} from "@openai/agents";
import { KevgateError } from "../errors.js";
import type { Gate } from "../gate/gate.js";
import { type AdapterOptions, guardReply, watchReply } from "./guard-reply.js";
import { Translator } from "./openai-agents/translate.js";
import { dropsThinking, withoutReasoning } from "./thinking.js";

export type { AdapterOptions };

type Done = Extract<StreamEvent, { type: "response_done" }>;
type Reply = Pick<ModelResponse, "output" | "usage">;

interface Outcome<Last> {
  last: Last;
  heldText: string | undefined;
  /** What stands in for the last reply's fields, if any reply was discarded. */
  revision: (Reply & typeof NO_RAW_COPY) | undefined;
}

/** The provider's copy of a revised reply holds the feedback, so nothing may go on from its id. */
const NO_ID = "";

/** On a response or an event, this field is the provider's raw copy, which repeats the reasoning. */
const NO_RAW_COPY = { providerData: undefined };

const plainReply = (text: string): Reply["output"] => [
  { type: "message", role: "assistant", status: "completed", content: [{ type: "output_text", text }] },
];

async function record(stream: AsyncIterable<StreamEvent>): Promise<Reply & { events: StreamEvent[] }> {
  const events = await Array.fromAsync(stream);
  const response = events.findLast((event) => event.type === "response_done")?.response;
  if (!response) throw new KevgateError("the model's stream ended before its reply was complete");
  return { events, output: response.output, usage: new Usage(response.usage) };
}

/** Wraps a model so that only checked replies come out of it. */
export function gateModel(model: Model, gate: Gate, options: AdapterOptions = {}): Model {
  function watch(request: ModelRequest, output: Reply["output"]): void {
    watchReply(gate, options, () => {
      const translator = new Translator(request);
      return { ...translator.readRequest(), proposal: translator.toProposal(output) };
    });
  }

  async function guard<Last extends Reply>(
    request: ModelRequest,
    send: (request: ModelRequest) => Promise<Last>,
  ): Promise<Outcome<Last>> {
    const translator = new Translator(request);
    const { replies, last, heldText } = await guardReply<Last>(gate, options, {
      ...translator.readRequest(),
      signal: request.signal,
      ask: (retry) => send(retry ? translator.retryRequest(retry) : request),
      toProposal: ({ output }) => translator.toProposal(output),
    });
    if (replies.length === 1 && heldText === undefined) return { last, heldText, revision: undefined };
    const usage = new Usage();
    for (const reply of replies) usage.add(reply.usage);
    const hasCalls = last.output.some(({ type }) => type === "function_call");
    const unsign = dropsThinking(request.modelSettings.providerData, hasCalls);
    const output = heldText === undefined ? withoutReasoning(last.output, unsign) : plainReply(heldText);
    return { last, heldText, revision: { usage, output, ...NO_RAW_COPY } };
  }

  return {
    supportsPromptModelSelection: model.supportsPromptModelSelection,
    getRetryAdvice: model.getRetryAdvice?.bind(model),

    async getResponse(request) {
      if (gate.shadow) {
        const response = await model.getResponse(request);
        watch(request, response.output);
        return response;
      }
      const { last, heldText, revision } = await guard(request, (sent) => model.getResponse(sent));
      return revision ? { ...(heldText === undefined && last), ...revision, responseId: NO_ID } : last;
    },

    async *getStreamedResponse(request) {
      if (gate.shadow) {
        for await (const event of model.getStreamedResponse(request)) {
          if (event.type === "response_done") watch(request, event.response.output);
          yield event;
        }
        return;
      }
      const { last, heldText, revision } = await guard(request, (sent) => record(model.getStreamedResponse(sent)));
      const revise = (done?: Done): Done => ({
        type: "response_done",
        response: { ...done?.response, ...revision, id: NO_ID } as Done["response"],
      });
      if (heldText !== undefined) {
        yield* [{ type: "response_started" }, { type: "output_text_delta", delta: heldText }, revise()] as const;
      } else if (revision) {
        yield* last.events
          .filter(({ type }) => type !== "model")
          .map((event) => (event.type === "response_done" ? revise(event) : { ...event, ...NO_RAW_COPY }));
      } else {
        yield* last.events;
      }
    },
  };
}

/** Gates every model that a provider gives, for agents that name theirs by a string. */
export function gateProvider(provider: ModelProvider, gate: Gate, options: AdapterOptions = {}): ModelProvider {
  return { getModel: async (name) => gateModel(await provider.getModel(name), gate, options) };
}
