import type { Fields } from "../../conversation/chat-builder.js";
import { isRecord, readJson } from "../../conversation/shape.js";
import { InputError } from "../../errors.js";
import type { Gate } from "../../gate/gate.js";
import type { Retry } from "../../gate/guard-types.js";
import { type AdapterOptions, guardReply } from "../guard-reply.js";
import { totalUsage } from "../usage.js";
import { errorResponse } from "./failure.js";
import { type Accepted, Hold } from "./hold.js";
import { type JsonText, rewrite } from "./json-text.js";
import { type Reply, readReply } from "./reply.js";
import { type Answer, forAttempt, send, sendPatiently, type Upstream } from "./upstream.js";
import type { Wire } from "./wire.js";

/** One request of a client, on a route that can answer with calls. */
export interface WireExchange {
  gate: Gate;
  options: AdapterOptions;
  wire: Wire;
  upstream: Upstream;
  body: string;
  /** Of the decision. */
  id: string;
  /** How much later than the provider's own the headers may come, for a client that does not state its timeout. */
  graceMs?: number;
}

interface Attempt {
  response: Response;
  reply: Reply;
  /** The reply as it may be shown to the client, or to the provider after the client's history. */
  body: Fields;
}

export function readRequest(text: string): JsonText {
  const value = readJson(text);
  if (!isRecord(value)) throw new InputError("the request's body is not a JSON object");
  return { text, value };
}

async function runLoop(
  { gate, options, wire, upstream, id }: WireExchange,
  request: JsonText,
  hold: Hold,
): Promise<Accepted> {
  const { signal } = hold;
  let attempts = 0;

  async function ask(retry: Retry<Attempt> | undefined): Promise<Attempt> {
    const next = retry ? wire.retry(request.value, retry.proposal.body, retry) : request.value;
    const target = forAttempt(upstream, attempts++, rewrite(request, wire.mend?.(next) ?? next), signal);
    const sendOnce = (): Promise<Answer> => send(target, (response) => hold.begin(response));
    const { response, text } = await sendPatiently(sendOnce, () => hold.committed, signal);
    const reply = readReply(wire, next, response, text);
    return { response, reply, body: retry ? wire.withoutReasoning(reply.body) : reply.body };
  }

  const { replies, last, heldText } = await guardReply<Attempt>(gate, options, {
    ...wire.conversation(request.value),
    signal,
    id,
    ask,
    toProposal: ({ body }) => wire.proposal(body),
  });
  const accepted = heldText === undefined ? last.body : wire.plain(last.body, heldText);
  return {
    upstream: last.response,
    text: last.reply.write(accepted, totalUsage(replies.map(({ body }) => body.usage))),
  };
}

/** Runs the gate's loop against the provider, and answers with the accepted reply alone. */
export async function guardExchange(exchange: WireExchange): Promise<Response> {
  const { wire, upstream, body, graceMs } = exchange;
  let request: JsonText;
  try {
    request = readRequest(body);
  } catch (error) {
    return errorResponse(wire, error);
  }
  const hold = new Hold(wire, Boolean(request.value.stream), upstream.init, graceMs);
  return hold.respond(runLoop(exchange, request, hold));
}
