import { gatedFetch } from "../../src/adapters/fetch.js";
import type { Call, Driver, Reply, Scenario, SeenRequest, Turn } from "./driver.js";

/** A provider, and a user of its SDK. Neither shares code with the adapter. */
export interface Format {
  name: string;
  path: string;
  /** The field of a request that holds the conversation. */
  history: "messages" | "input";
  request(scenario): Record<string, unknown>;
  /** Asks through the SDK, whose own helper puts a stream together. */
  ask(clientOptions, request, options: { stream; signal?; timeout?; onEvent?; onText? }): Promise<object>;
  read(reply): { text: string; calls: Call[]; input: number; output: number };
  /** What the user's loop adds to its history. */
  append(reply, results: { id: string; text: string; failed: boolean }[]): object[];
  /** `issued` is the provider's memory. `see` throws where the provider would answer 400. */
  see(request, issued: Map<string, unknown>): Pick<SeenRequest, "turns" | "forced">;
  whole(reply: Reply, request, issued: Map<string, unknown>): object;
  events(whole): object[];
  frame(events: object[]): string;
}

/** The SDKs go by this address, and `fetch` never does. */
export const BASE_URL = "https://provider.invalid";

export function rule(holds: unknown, message: string): void {
  if (!holds) throw new Error(message);
}

/** Every provider's rule: results follow their calls at once, one for each. */
export function requireAnswers(turns: Turn[]): Turn[] {
  let open = new Set<string>();
  for (const turn of turns) {
    if (turn.role === "tool") rule(open.delete(turn.callId), `a result for ${turn.callId} follows no such call`);
    else {
      rule(open.size === 0, `no result for ${[...open]}`);
      const ids = turn.role === "assistant" ? turn.calls.map(({ id }) => id) : [];
      open = new Set(ids);
      rule(ids.every(Boolean) && open.size === ids.length, "call ids must be distinct");
    }
  }
  rule(open.size === 0, `no result for ${[...open]}`);
  return turns;
}

export const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
export const frameNamed = (events) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
export const sse = (body, headers = {}) =>
  new Response(body, { headers: { "content-type": "text/event-stream", ...headers } });

function paused(text: string, pause: Promise<unknown>) {
  const events = text.split(/(?<=\n\n)/);
  return new ReadableStream({
    async start(controller) {
      controller.enqueue(Buffer.from(events.slice(0, -2).join("")));
      await pause;
      controller.enqueue(Buffer.from(events.slice(-2).join("")));
      controller.close();
    },
  });
}

/** A `fetch` that plays the provider. `model` gives a reply, or a Response of its own. */
export function upstream(format: Format, model) {
  const issued = new Map<string, unknown>();
  return async (url, init) => {
    const request = JSON.parse(init.body);
    let reply;
    try {
      rule(String(url) === BASE_URL + format.path, `no route ${url}`);
      const seen = { ...format.see(request, issued), tools: request.tools, native: request[format.history] };
      reply = await model({ ...seen, signal: init.signal, request, init });
    } catch (error) {
      return Response.json({ error: { type: "invalid_request_error", message: error.message } }, { status: 400 });
    }
    init.signal?.throwIfAborted();
    if (reply instanceof Response) return reply;
    const whole = format.whole(reply, request, issued);
    if (!request.stream) return Response.json(whole);
    const text = format.frame(format.events(whole));
    return sse(reply.pause ? paused(text, reply.pause) : text);
  };
}

async function run(format: Format, scenario: Scenario) {
  const { gate, now, stream, signal, onText, tools } = scenario;
  const provider = upstream(format, scenario.model);
  const clientOptions = { fetch: gate ? gatedFetch(gate, { fetch: provider, now }) : provider };
  const request = format.request(scenario);
  const stored = request[format.history] as object[];
  const client: unknown[] = [];
  const usage = { input: 0, output: 0 };
  for (;;) {
    const reply = await format.ask(clientOptions, request, {
      stream,
      signal,
      onText,
      onEvent: (event) => client.push(event),
    });
    const { text, calls, input, output } = format.read(reply);
    client.push(reply);
    usage.input += input;
    usage.output += output;
    const results = calls.map(({ id, name, args }) => {
      try {
        return { id, text: tools.find((tool) => tool.name === name).run(args), failed: false };
      } catch (error) {
        return { id, text: error.message, failed: true };
      }
    });
    stored.push(...format.append(reply, results));
    if (calls.length === 0) return { text, stored, client, usage };
    request.tool_choice = undefined;
  }
}

export const driverFor = (format: Format, skip: Driver["skip"]): Driver => ({
  name: format.name,
  skip,
  run: (scenario) => run(format, scenario),
});
