import type { Fields } from "../../conversation/chat-builder.js";
import { isRecord, jsonOrUndefined } from "../../conversation/shape.js";
import { BrokenReplyError, UpstreamError } from "./failure.js";
import { rewrite } from "./json-text.js";
import { readEvents, writeEvents } from "./sse.js";
import type { Wire } from "./wire.js";

/** A finished reply, whether or not it was streamed. */
export interface Reply {
  body: Fields;
  /** `body`, or one made from it, in the form that the client asked for. What is unchanged keeps its bytes. */
  write(body: Fields, usage: unknown): string;
}

const withUsage = (body: Fields, usage: unknown): Fields =>
  !usage || usage === body.usage ? body : { ...body, usage };

function readWhole(response: Response, text: string): Reply {
  const value = jsonOrUndefined(text);
  if (!isRecord(value)) throw new BrokenReplyError("the provider's reply is not a JSON object");
  if (value.error && !(value.choices || value.content || value.output)) throw new UpstreamError(response, text);
  return { body: value, write: (body, usage) => rewrite({ text, value }, withUsage(body, usage)) };
}

function readStreamed({ stream: format }: Wire, response: Response, text: string): Reply {
  const stream = readEvents(text, format.named);
  const failure = stream?.events.find(({ value }) => value.error || value.type === "error");
  if (failure) throw new UpstreamError(response, failure.text);
  const values = stream?.events.map(({ value }) => value) ?? [];
  const assembled = stream && format.assemble(values, stream.done);
  if (!stream || !assembled) throw new BrokenReplyError("the provider's stream broke off, so none of it was passed on");

  const write = (body: Fields, usage: unknown): string => {
    if (body !== assembled.reply || !assembled.regular) {
      const events = format.events(withUsage(body, usage)).map((value) => ({ value, text: JSON.stringify(value) }));
      return writeEvents(events, format.named);
    }
    const summed = isRecord(usage) && usage !== body.usage;
    if (!summed && stream.regular) return text;
    const events = stream.events.map((event) =>
      summed ? { ...event, text: rewrite(event, format.withUsage(event.value, usage)) } : event,
    );
    return writeEvents(events, format.named);
  };
  return { body: assembled.reply, write };
}

export function readReply(wire: Wire, request: Fields, response: Response, text: string): Reply {
  if (!response.ok) throw new UpstreamError(response, text);
  return request.stream ? readStreamed(wire, response, text) : readWhole(response, text);
}
