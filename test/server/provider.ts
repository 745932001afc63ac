import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { refund } from "../adapters/driver.js";
import { anthropic } from "../adapters/fetch-anthropic-driver.js";
import { chat } from "../adapters/fetch-chat-driver.js";
import { responses } from "../adapters/fetch-responses-driver.js";

export const formats = [chat, responses, anthropic];
export const wrong = { text: "Sending the full price back", calls: [refund(240, "call_wrong")] };
export const right = { text: "Sending $204.", calls: [refund(204, "call_right")] };
export const done = { text: "Your refund is on its way." };

/** Proposes the wrong amount, the right one after feedback, and ends once that has run. */
export function clerk({ turns }) {
  const { role, callId } = turns.at(-1);
  if (role !== "tool") return wrong;
  return callId === "call_wrong" ? right : done;
}

/** An LLM provider on loopback. `model` gives a reply, or a Response. Routes that ask no model get `{data: []}`. */
export async function startProvider(model = clerk) {
  const provider = { model, seen: [], url: "", close: () => server.close().closeAllConnections() };
  async function answer(seen) {
    const format = formats.find(({ path }) => seen.url.split("?")[0].endsWith(path.replace("/v1", "")));
    if (!format) return Response.json({ data: [] });
    const request = JSON.parse(seen.body);
    const reply = await provider.model({ ...seen, ...format.see(request, new Map()), format, request });
    if (reply instanceof Response) return reply;
    const whole = format.whole(reply, request, new Map());
    const headers = { "content-type": request.stream ? "text/event-stream" : "application/json" };
    return new Response(request.stream ? format.frame(format.events(whole)) : JSON.stringify(whole), { headers });
  }
  const server = createServer(async (incoming, outgoing) => {
    const { method, url, headers } = incoming;
    try {
      const seen = { method, url, headers, body: await text(incoming), closed: once(outgoing, "close") };
      provider.seen.push(seen);
      const response = await answer(seen);
      outgoing.writeHead(response.status, [...response.headers, ["x-ratelimit-remaining-tokens", "99"]].flat());
      outgoing.flushHeaders();
      for await (const chunk of response.body ?? []) outgoing.write(chunk);
      outgoing.end();
    } catch (error) {
      if (!outgoing.headersSent) outgoing.writeHead(400);
      outgoing.end(JSON.stringify({ error: { message: error.message } }));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  provider.url = `http://127.0.0.1:${server.address().port}`;
  return provider;
}
