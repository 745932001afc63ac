import type { LanguageModelMiddleware } from "ai";
import type { Gate } from "../gate/gate.js";
import { contentOf, isReasoningFile, record, replay, revisedParts, tap } from "./ai/stream.js";
import { forcesCall, pendingCalls, readRequest, retryParams, toProposal } from "./ai/translate.js";
import type { Content, Generated, Params, StreamPart } from "./ai/types.js";
import { type AdapterOptions, guardReply, watchReply } from "./guard-reply.js";
import { dropsThinking, withoutReasoning } from "./thinking.js";
import { totalUsage } from "./usage.js";

export type { AdapterOptions };

type Reply = Pick<Generated, "content" | "usage" | "request">;

interface Outcome<Last> extends Pick<Generated, "usage" | "request"> {
  last: Last;
  heldText: string | undefined;
  revised: boolean;
  unsign: boolean;
}

const STOP = { unified: "stop", raw: undefined } as const;

function heldParts(text: string, usage: Generated["usage"]): StreamPart[] {
  const id = "held";
  return [
    { type: "stream-start", warnings: [] },
    { type: "text-start", id },
    { type: "text-delta", id, delta: text },
    { type: "text-end", id },
    { type: "finish", finishReason: STOP, usage },
  ];
}

/** Middleware for `wrapLanguageModel` that lets only checked replies out of the model. */
export function gateMiddleware(gate: Gate, options: AdapterOptions = {}): LanguageModelMiddleware {
  const watch = (params: Params, content: readonly Content[]): void =>
    watchReply(gate, options, () => ({ ...readRequest(params), proposal: toProposal({ content }) }));

  async function guard<Last extends Reply>(
    params: Params,
    send: (params: Params) => PromiseLike<Last>,
  ): Promise<Outcome<Last>> {
    const { replies, last, heldText } = await guardReply<Last>(gate, options, {
      ...readRequest(params),
      signal: params.abortSignal,
      ask: (retry) => send(retry ? retryParams(params, retry) : params),
      toProposal,
    });
    const revised = replies.length > 1;
    // The SDK holds the reply to this very object, which it makes for each step, and would throw on plain text.
    if ((revised || heldText !== undefined) && forcesCall(params)) Reflect.set(params.toolChoice ?? {}, "type", "auto");
    return {
      last,
      heldText,
      usage: totalUsage(replies.map(({ usage }) => usage)),
      // A retry's body holds the feedback.
      request: replies[0].request,
      revised,
      unsign: dropsThinking(params.providerOptions, pendingCalls(last.content).length > 0),
    };
  }

  return {
    specificationVersion: "v4",

    async wrapGenerate({ model, params, doGenerate }) {
      if (gate.shadow) {
        const result = await doGenerate();
        watch(params, result.content);
        return result;
      }
      const { last, heldText, revised, unsign, ...rest } = await guard(params, (sent) => model.doGenerate(sent));
      if (heldText !== undefined) {
        return { ...rest, content: [{ type: "text", text: heldText }], finishReason: STOP, warnings: last.warnings };
      }
      if (!revised) return { ...last, ...rest };
      const { providerMetadata, response } = last;
      const content = last.content.filter((part) => !isReasoningFile(part));
      return {
        ...last,
        ...rest,
        ...withoutReasoning({ content, providerMetadata }, unsign),
        // The raw body repeats the reasoning.
        response: response && { ...response, body: undefined },
      };
    },

    async wrapStream({ model, params, doStream }) {
      if (gate.shadow) {
        const result = await doStream();
        return { ...result, stream: tap(result.stream, (parts) => watch(params, contentOf(parts))) };
      }
      const send = async (sent: Params): ReturnType<typeof record> => record(await model.doStream(sent));
      const { last, heldText, revised, unsign, usage, request } = await guard(params, send);
      if (heldText !== undefined) return { request, stream: replay(heldParts(heldText, usage)) };
      const parts = last.parts.map((part) => (part.type === "finish" ? { ...part, usage } : part));
      return { request, response: last.response, stream: replay(revised ? revisedParts(parts, unsign) : parts) };
    },
  };
}
