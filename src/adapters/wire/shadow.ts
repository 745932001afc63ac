import { watchReply } from "../guard-reply.js";
import { readRequest, type WireExchange } from "./exchange.js";
import { forwarded } from "./failure.js";
import { readReply } from "./reply.js";

/** Passes each chunk on as it comes. `onEnd` gets them all, also when the client stops reading at the last event. */
function tap(body: ReadableStream<Uint8Array>, onEnd: (text: string) => void): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  const chunks: Uint8Array[] = [];
  const end = (): void => {
    if (chunks.length > 0) onEnd(new TextDecoder().decode(Buffer.concat(chunks.splice(0))));
  };
  return new ReadableStream({
    async pull(controller) {
      const { value } = await reader.read();
      if (value) {
        chunks.push(value);
        controller.enqueue(value);
      } else {
        end();
        controller.close();
      }
    },
    cancel(reason) {
      end();
      return reader.cancel(reason);
    },
  });
}

/** For a gate in shadow mode: the exchange goes as it would without one, and the finished reply is checked. */
export async function watchExchange({ gate, options, wire, upstream, body, id }: WireExchange): Promise<Response> {
  const { fetch, url, init } = upstream;
  const response = await fetch(url, { ...init, body });
  const head = { status: response.status, headers: forwarded(response.headers) };
  if (!response.ok || !response.body) return new Response(response.body, head);

  const check = (text: string): void =>
    watchReply(gate, options, () => {
      const { value: request } = readRequest(body);
      const proposal = wire.proposal(readReply(wire, request, response, text).body);
      return { ...wire.conversation(request), proposal, id };
    });
  return new Response(tap(response.body, check), head);
}
