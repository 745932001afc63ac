import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { brotliCompressSync, deflateSync, gzipSync, zstdCompressSync } from "node:zlib";
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { Provider } from "../../src/server/provider.js";
import { anthropic } from "../adapters/fetch-anthropic-driver.js";
import { chat, openai } from "../adapters/fetch-chat-driver.js";
import { responses } from "../adapters/fetch-responses-driver.js";
import { scratchFile, scratchFolder } from "../gate/fixtures.js";
import { clerk, done, formats, right, startProvider, wrong } from "./provider.js";
import { heldJudge, metric, recordsIn, requestOf, serve, start, until } from "./setup.js";

const provider = await startProvider();
const upstream = `${provider.url}/v1`;
const server = await start({ upstream });
await server.ready;
afterAll(() => Promise.all([server.close(), provider.close()]));
beforeEach(() => void Object.assign(provider, { model: clerk, seen: [] }));

const clientOf = (format, url = server.url) => ({ baseURL: format === anthropic ? url : `${url}/v1`, maxRetries: 0 });
const limited = () =>
  Response.json({ error: { message: "Slow down, sk-secret" } }, { status: 429, headers: { "retry-after": "90" } });
const impatient = { "x-stainless-timeout": "0" };
const post = (url, body, headers) =>
  fetch(`${url}${chat.path}`, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(body),
  });

describe.each(formats.flatMap((format) => [false, true].map((stream) => ({ format, stream }))))(
  "$format.name, streamed: $stream",
  ({ format, stream }) => {
    const ask = () => format.ask(clientOf(format), requestOf(format), { stream });

    test("gives the SDK only the revised reply, with the usage of both", async () => {
      expect(format.read(await ask())).toEqual({ ...right, input: 200, output: 14 });
      expect(provider.seen.map(({ url }) => url)).toEqual([format.path, format.path]);
      for (const { headers } of provider.seen) expect(headers.authorization ?? headers["x-api-key"]).toMatch(/test$/);
    });

    test("answers in words when the agent insists", async () => {
      provider.model = () => wrong;
      expect(format.read(await ask())).toMatchObject({ calls: [], text: expect.stringContaining("can't") });
    });

    test("keeps the bytes and the headers of an accepted reply", async () => {
      const whole = format.whole(right, requestOf(format), new Map());
      const bytes = stream ? `: hello\n\n${format.frame(format.events(whole))}` : JSON.stringify(whole, null, 3);
      provider.model = () => new Response(bytes, { headers: { "access-control-allow-origin": "*" } });
      const { text, headers } = await server.send(format.path, requestOf(format, { stream }));
      expect([text, headers["x-ratelimit-remaining-tokens"]]).toEqual([bytes, "99"]);
      expect(headers).not.toHaveProperty("access-control-allow-origin");
    });

    test("passes on the provider's error to a revision", async () => {
      provider.model = () => (provider.seen.length === 1 ? wrong : limited());
      const error = await ask().catch((thrown) => thrown);
      expect([error.status, error.headers.get("retry-after")]).toEqual([429, "90"]);
    });
  },
);

test.each([
  ["https://host/v1", "/v1/chat/completions", false, "https://host/v1/chat/completions"],
  ["https://host/v1/", "/chat/completions", false, "https://host/v1/chat/completions"],
  ["https://host", "/v1/responses", false, "https://host/responses"],
  ["https://host/v1beta/openai/?key=k", "/v1/models", false, "https://host/v1beta/openai/models?key=k"],
  ["https://host", "/v1/messages", true, "https://host/v1/messages"],
  ["https://host/gateway/v1", "/v1/messages", true, "https://host/gateway/v1/messages"],
])("with the upstream %s, %s goes where the SDK would send it", (base, path, isAnthropic, expected) => {
  expect(new Provider(base).urlFor(path, "", isAnthropic)).toBe(expected);
});

test.each([
  ["gzip", gzipSync],
  ["deflate", deflateSync],
  ["br", brotliCompressSync],
  ["zstd", zstdCompressSync],
])("checks requests and replies in %s", async (encoding, compress) => {
  const headers = { "content-encoding": encoding };
  provider.model = (seen) => new Response(compress(JSON.stringify(chat.whole(clerk(seen)))), { headers });
  const answer = await server.send(chat.path, compress(JSON.stringify(requestOf(chat))), { headers });
  expect(chat.read(answer.json()).calls).toEqual(right.calls);
  expect([answer.headers, provider.seen[0].headers].map((each) => each["content-encoding"])).toEqual([
    undefined,
    undefined,
  ]);
});

test.each([
  ["an unknown encoding", () => new Response("{}", { headers: { "content-encoding": "compress" } })],
  ["a damaged encoding", () => new Response("{}", { headers: { "content-encoding": "gzip" } })],
  ["a redirect", () => new Response(null, { status: 307, headers: { location: `${upstream}/chat/completions` } })],
])("answers 502 to a reply with %s", async (_, model) => {
  provider.model = model;
  const { status, headers } = await server.send(chat.path, requestOf(chat));
  expect([status, headers.location, provider.seen.length]).toEqual([502, undefined, 1]);
});

test("answers 502 while the provider is down, without the key in its URL", async () => {
  const down = await startProvider();
  const { send, said } = await serve({ upstream: `${down.url}/v1?key=hunter2`, gate: { bundle: undefined } });
  down.close();
  for (const path of [chat.path, "/v1/embeddings"]) {
    const { status, text } = await send(path, requestOf(chat));
    expect([status, text.includes("ECONNREFUSED")]).toEqual([502, true]);
    expect(text + said).not.toContain("hunter2");
  }
});

test.each([
  "POST /v1/chat/completions/",
  "POST /v1/Chat/Completions",
  "POST /v1/chat//completions",
  "POST /v1/chat%2Fcompletions",
  "POST /v1/chat/%63ompletions",
  "POST /v1/chat/completions;x",
  "POST /v1/chat/completions;/embeddings",
  "POST /v1/chat/completions%3F/embeddings",
  "POST /v1/chat/completions/embeddings",
  "POST /v1/files/../completions",
  "POST /v1/files/%2e%2e/completions",
  "POST /openai/deployments/files/completions",
  "POST /v1/completions?x=/embeddings",
  "PUT /v1/chat/completions",
  "DELETE /v1/chat/completions",
  "GET /v1/responses/resp_1",
  "GET /v1/models/..%2Fresponses%2Fresp_1",
  "POST /v1/messages/batches",
  "POST /v1/batches",
  "POST /v1/check/",
])("refuses %s", async (route) => {
  const [method, path] = route.split(" ");
  const body = /^P/.test(method) ? requestOf(chat) : undefined;
  expect([(await server.send(path, body, { method })).status, provider.seen]).toEqual([400, []]);
});

test.each([
  [chat, { n: 2 }],
  [responses, { previous_response_id: "resp_1" }],
  [anthropic, { mcp_servers: [{}] }],
])("refuses what the plain clients refuse (%#)", async (format, extra) => {
  const { status, text } = await server.send(format.path, requestOf(format, extra));
  expect([status, provider.seen]).toEqual([400, []]);
  expect(text).toContain(`${Object.keys(extra)[0]}:`);
});

test.each(["/v1/files/../chat/completions", "//chat/completions", "/openai/deployments/x/chat/completions?v=1"])(
  "checks %s",
  async (path) => {
    // Java's client offers HTTP/2 like this.
    const headers = { connection: "Upgrade", upgrade: "h2c", "x-http-method-override": "GET" };
    expect(chat.read((await server.send(path, requestOf(chat), { headers })).json()).calls).toEqual(right.calls);
    expect(Object.keys(provider.seen[0].headers).join()).not.toMatch(/upgrade|override/);
  },
);

test("passes the routes that cannot carry a call", async () => {
  const client = openai(clientOf(chat));
  await client.models.list();
  await client.models.retrieve("maker/model");
  await client.embeddings.create({ input: "a lamp" });
  await client.files.create({ file: new File(["a receipt"], "receipt.txt"), purpose: "user_data" });
  await server.send("/v1/messages/count_tokens?beta=true", {});
  expect(provider.seen.map(({ url, body }) => [url, /a lamp|a receipt/.test(body)])).toEqual([
    ["/v1/models", false],
    ["/v1/models/maker%2Fmodel", false],
    ["/v1/embeddings", true],
    ["/v1/files", true],
    ["/v1/messages/count_tokens?beta=true", false],
  ]);
});

test("a client that goes away cancels the provider", async () => {
  provider.model = () => new Promise(() => {});
  const leave = new AbortController();
  const asking = server.send(chat.path, requestOf(chat), { signal: leave.signal });
  await until(() => expect(provider.seen).toHaveLength(1));
  leave.abort();
  await expect(asking).rejects.toThrow();
  await provider.seen[0].closed;
  await until(async () => expect(await metric(server.url, "kevgate_proxied_requests")).toBe(0));
});

test.each([false, true])("an error after the headers reaches the client, and no log (streamed: %s)", async (stream) => {
  const logged = vi.spyOn(console, "error");
  onTestFinished(() => logged.mockRestore());
  const headersAreOut = new EventTarget();
  provider.model = () => (provider.seen.length === 1 ? wrong : out.then(limited));
  const out = once(headersAreOut, "out");
  const response = await post(server.url, requestOf(chat, { stream }), impatient);
  headersAreOut.dispatchEvent(new Event("out"));
  if (stream) expect(await response.text()).toContain("Slow down");
  else await expect(response.text()).rejects.toThrow("terminated");
  expect([logged.mock.calls, server.said]).toEqual([[], []]);
});

test("holds a stream with keep-alives, names its decision beforehand, and cancels the judge for one who leaves", async () => {
  const [judge, log] = [heldJudge(), join(scratchFolder(), "log.jsonl")];
  const { url } = await serve({ upstream, judge, gate: { log } });
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const leaving = await post(url, requestOf(chat, { stream: true }), impatient);
  const staying = await post(url, requestOf(chat, { stream: true }), impatient);
  await until(() => expect(judge.signals).toHaveLength(2));
  await leaving.body.cancel();
  await until(() => expect(judge.signals.map(({ aborted }) => aborted)).toEqual([true, false]));

  const chunks = staying.body.pipeThrough(new TextDecoderStream()).values();
  vi.advanceTimersByTime(5000);
  expect((await chunks.next()).value).toMatch(/^(: keep-alive\n\n)+$/);
  judge.release();
  let rest = "";
  for await (const chunk of chunks) rest += chunk;
  expect([rest.includes("call_right"), rest.includes("call_wrong")]).toEqual([true, false]);
  const id = staying.headers.get("x-kevgate-decision-id");
  expect(recordsIn(log).map((record) => [record.id, record.action])).toEqual([
    [`${id}-1`, "discarded"],
    [id, "passed"],
  ]);
});

test("has the judge read ahead while the provider thinks", async () => {
  const prefetch = vi.fn(async () => {});
  const { send } = await serve({ upstream, judge: { ...heldJudge(), prefetch } });
  provider.model = () => until(() => expect(prefetch).toHaveBeenCalled()).then(() => done);
  expect(chat.read((await send(chat.path, requestOf(chat))).json()).text).toBe(done.text);
  expect(prefetch.mock.calls[0][0]).toContain("T-4172");
});

test("in shadow mode, passes everything and logs under the header's id", async () => {
  const log = join(scratchFolder(), "log.jsonl");
  const { send, close } = await serve({ upstream, gate: { shadow: true, log } });
  const { json, headers } = await send(chat.path, requestOf(chat));
  expect([chat.read(json()).calls, (await send("/v1/batches", {})).status]).toEqual([wrong.calls, 200]);
  await close();
  expect(recordsIn(log)).toMatchObject([{ id: headers["x-kevgate-decision-id"], outcome: "flag", action: "shadowed" }]);
});

test("in shadow mode, checks a stream whose client leaves at its last event", async () => {
  const log = join(scratchFolder(), "log.jsonl");
  const { url, close } = await serve({ upstream, gate: { shadow: true, log } });
  provider.model = ({ request }) => {
    const events = Buffer.from(chat.frame(chat.events(chat.whole(wrong, request, new Map()))));
    return new Response(new ReadableStream({ start: (unending) => unending.enqueue(events) }));
  };
  const { body } = await post(url, requestOf(chat, { stream: true }));
  let read = "";
  for await (const chunk of body) {
    read += Buffer.from(chunk);
    if (read.includes("[DONE]")) break;
  }
  await close();
  expect(recordsIn(log)).toMatchObject([{ outcome: "flag", action: "shadowed" }]);
});

test("in shadow mode, warns of a reply that it cannot read, and never quotes a provider's error", async () => {
  const warned = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warned.mockRestore());
  const { send } = await serve({ upstream, gate: { shadow: true, log: scratchFile("") } });
  for (const reply of ['{"error": {"message": "Bad key sk-secret"}}', "<html>"]) {
    provider.model = () => new Response(reply);
    expect((await send(chat.path, requestOf(chat))).text).toBe(reply);
  }
  expect(warned.mock.calls).toEqual([[expect.stringContaining("not a JSON object"), "KevgateWarning"]]);
});

test("answers 502 to a redirect of an unchecked route, where a client would take the server's key along", async () => {
  const moved = createServer((_, outgoing) => outgoing.writeHead(302, { location: upstream }).end());
  await once(moved.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => moved.close().closeAllConnections());
  const { send } = await serve({ upstream: `http://127.0.0.1:${moved.address().port}` });
  const { status, headers } = await send("/v1/files/file-1/content");
  expect([status, headers.location]).toEqual([502, undefined]);
});

test("reads the proxy variables as downloads do, and keeps a provider on loopback away from them", async () => {
  const between = await startProvider();
  onTestFinished(() => between.close());
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv("no_proxy", "other.example").stubEnv("http_proxy", between.url).stubEnv("https_proxy", "ftp://127.0.0.1");
  expect(() => new Provider("https://provider.example/v1")).toThrow("HTTPS_PROXY must be an address");
  const { send } = await serve({ upstream });
  expect([(await send("/v1/models")).status, provider.seen.length, between.seen]).toEqual([200, 1, []]);
});
