import { watchReply } from "../guard-reply.js";
import { readRequest, type WireExchange } from "./exchange.js";
import { BrokenReplyError, forwarded, UpstreamError } from "./failure.js";
import { readReply } from "./reply.js";

/** Passes each chunk on as it comes. `onEnd` gets them all, also when the client leaves at the last event. */
function tap(
  body: ReadableStream<Uint8Array>,
  signal: AbortSignal | null | undefined,
  onEnd: (text: string, isWhole: boolean) => void,
): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  const chunks: Uint8Array[] = [];
  const cut = (): void => end(false);
  function end(isWhole: boolean): void {
    signal?.removeEventListener("abort", cut);
    if (chunks.length > 0) onEnd(new TextDecoder().decode(Buffer.concat(chunks.splice(0))), isWhole);
  }
  // The failed read comes later, when a server may have closed the gate.
  signal?.addEventListener("abort", cut);
  reader.closed.catch(cut);
  return new ReadableStream({
    async pull(controller) {
      const { value } = await reader.read();
      if (value) {
        chunks.push(value);
        controller.enqueue(value);
      } else {
        end(true);
        controller.close();
      }
    },
    cancel(reason) {
      cut();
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

  function check(text: string, isWhole: boolean): void {
    try {
      const { value: request } = readRequest(body);
      const proposal = wire.proposal(readReply(wire, request, response, text).body);
      watchReply(gate, options, () => ({ ...wire.conversation(request), proposal, id }));
    } catch (error) {
      // The client got no reply either. A provider's error may quote a credential, so it must reach no warning.
      if (error instanceof UpstreamError || (error instanceof BrokenReplyError && !isWhole)) return;
      watchReply(gate, options, () => {
        throw error;
      });
    }
  }
  return new Response(tap(response.body, init.signal, check), head);
}
