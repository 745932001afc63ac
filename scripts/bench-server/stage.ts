import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { request } from "undici";
import { chatStream } from "../../src/adapters/wire/chat-stream.js";
import { writeEvents } from "../../src/adapters/wire/sse.js";
import { inRepository } from "../paths.js";
import type { Message } from "./workload.js";

const COLLECT_ON_SIGNAL = "data:text/javascript,process.on('SIGUSR2', () => gc())";
const MAIN = inRepository("dist/cli/main.js");

/** A stream has an event for each word, as a provider's has for each token. */
export function replyOf({ content, ...message }: Message, stream: boolean): string {
  const usage = { prompt_tokens: 100, completion_tokens: 7 };
  const reply = { choices: [{ index: 0, message: { ...message, content }, finish_reason: "stop" }], usage };
  if (!stream) return JSON.stringify(reply);
  const head = { id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model: "scripted" };
  const words = content?.split(/(?= )/) ?? [];
  const events = [
    ...words.map((word) => ({ ...head, choices: [{ index: 0, delta: { content: word }, finish_reason: null }] })),
    ...chatStream.events({ ...head, usage, choices: [{ message, finish_reason: "stop" }] }),
  ];
  return writeEvents(
    events.map((value) => ({ value, text: JSON.stringify(value) })),
    false,
  );
}

/** `kevgate serve` in its own process, before a provider in this one that answers as the header `x-reply` says. */
export async function openStage(flags: string[]) {
  const replies = new Map<unknown, string>();
  const provider = createServer((incoming, outgoing) =>
    incoming.resume().on("end", () => {
      const name = incoming.headers["x-reply"];
      if (name === "cut") outgoing.write("{", () => outgoing.destroy());
      else if (name === "limited") outgoing.writeHead(429).end("{}");
      else if (name !== "never") outgoing.end(replies.get(name));
    }),
  );
  await once(provider.listen(0, "127.0.0.1"), "listening");
  const direct = `http://127.0.0.1:${(provider.address() as AddressInfo).port}`;
  const serve = ["serve", "--port=0", "--json", `--upstream=${direct}/v1`, ...flags];
  const child = spawn(process.execPath, ["--expose-gc", "--import", COLLECT_ON_SIGNAL, MAIN, ...serve], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  process.on("exit", () => child.kill());
  child.on("exit", (status) => process.exit(status ?? 1));
  const url: string = JSON.parse(String(await once(child.stdout, "data"))).url;

  /** The server's own figures, after a full garbage collection. */
  async function measure(): Promise<(name: string) => number> {
    child.kill("SIGUSR2");
    await sleep(300);
    const text = await (await request(`${url}/metrics`)).body.text();
    return (name) => Number(new RegExp(`^${name} (.*)`, "m").exec(text)?.[1]);
  }
  return { url, direct, replies, measure, close: () => child.kill() };
}

export type Stage = Awaited<ReturnType<typeof openStage>>;

export async function post(url: string, body: string | Buffer, headers: object = {}, signal?: AbortSignal) {
  const sending = { method: "POST", body, signal, headers: { "content-type": "application/json", ...headers } };
  const response = await request(url, sending);
  return { status: response.statusCode, text: await response.body.text() };
}
