import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { InputError } from "../../src/errors.js";
import { isLoopback } from "../../src/loopback.js";
import { anthropic } from "../adapters/fetch-anthropic-driver.js";
import { chat } from "../adapters/fetch-chat-driver.js";
import { right, startProvider } from "./provider.js";
import { checkOf, requestOf, start } from "./setup.js";

const KEY = "own/key+0123456789";
const provider = await startProvider();
const upstream = `${provider.url}/v1`;
const [open, locked] = await Promise.all([start({ upstream }), start({ upstream, apiKey: KEY })]);
await Promise.all([open.ready, locked.ready]);
afterAll(() => Promise.all([open.close(), locked.close(), provider.close()]));
beforeEach(() => void provider.seen.splice(0));

test("knows loopback from what only looks like it", () => {
  const local = ["localhost", "127.0.0.1", "127.8.9.1", "::1", "[::1]"];
  const others = ["", "0.0.0.0", "::", "192.0.2.1", "127.0.0.1.example", "localhost.example"];
  expect([...local, ...others].filter(isLoopback)).toEqual(local);
});

test.each([
  [{ host: "0.0.0.0" }, "KEVGATE_API_KEY"],
  [{ host: "", apiKey: "" }, "KEVGATE_API_KEY"],
  [{ upstream: "localhost:1/v1" }, "--upstream"],
  [{ upstream: "http://me:hunter2@127.0.0.1/v1" }, /^(?!.*hunter2).*no user or password/],
  [{ now: "noon" }, "ISO time"],
  [{ port: Number(new URL(open.url).port) }, "cannot listen"],
])("does not start with %j", async (options, reason) => {
  const starting = start(options);
  await expect(starting).rejects.toThrow(InputError);
  await expect(starting).rejects.toThrow(reason);
});

test.each([
  [403, { origin: "https://page.example" }],
  [403, { origin: "null" }],
  [403, { "sec-fetch-site": "same-origin" }],
  [403, { host: "rebound.example:8787" }],
  [403, { host: "127.0.0.1.rebound.example" }],
  [415, { "content-type": "text/plain" }],
  [415, { "content-type": "text/plain; application/json" }],
  [415, { "content-type": "application/x-www-form-urlencoded" }],
])("answers %i to what a web page would send: %j", async (status, headers) => {
  const answers = [
    await open.send("/v1/check", checkOf(204), { headers }),
    await open.send(chat.path, requestOf(chat), { headers }),
  ];
  expect([...answers.map((answer) => answer.status), provider.seen]).toEqual([status, status, []]);
});

test("grants no preflight, and shows a rebound page nothing", async () => {
  const preflight = await open.send("/v1/check", undefined, { method: "OPTIONS", headers: { origin: "null" } });
  expect([preflight.status, preflight.headers["access-control-allow-origin"]]).toEqual([403, undefined]);
  for (const path of ["/metrics", "/healthz", "/v1/models"]) {
    expect((await open.send(path, undefined, { headers: { host: "rebound.example" } })).status).toBe(403);
  }
});

describe("with a key", () => {
  const inPath = `/key/${encodeURIComponent(KEY)}`;

  test.each(["/v1/check", "/v1/systemone", "/v1/models", "/metrics", "/openapi.json", chat.path, "/v1/embeddings"])(
    "%s needs it",
    async (path) => {
      for (const prefix of ["", "/key/", "/key/guess"]) {
        const { status, text } = await locked.send(prefix + path, {}, { headers: { authorization: "Bearer guess" } });
        expect([status, text.includes("guess"), provider.seen]).toEqual([401, false, []]);
      }
    },
  );

  test("a probe needs none, under any name", async () => {
    expect((await locked.send("/healthz", undefined, { headers: { host: "pod.example" } })).status).toBe(200);
  });

  describe.each([
    [chat, "/v1"],
    [anthropic, ""],
  ])("$name", (format, suffix) => {
    const credential = expect.stringMatching(/^(Bearer )?test$/);
    test.each([
      ["the base URL", inPath, {}, credential],
      ["a header", "", { defaultHeaders: { "x-kevgate-key": KEY } }, credential],
      ["the client's API key", "", { apiKey: KEY }, undefined],
    ])("takes it in %s, and keeps it from the provider", async (_, prefix, options, forwarded) => {
      const reply = await format.ask({ baseURL: locked.url + prefix + suffix, ...options }, requestOf(format), {});
      expect(format.read(reply).calls).toEqual(right.calls);
      expect(provider.seen.map(({ headers }) => headers.authorization ?? headers["x-api-key"])).toEqual([
        forwarded,
        forwarded,
      ]);
      expect(JSON.stringify(provider.seen)).not.toContain("0123456789");
    });
  });

  test("it shows in no error, metric or log", async () => {
    const refused = await locked.send(`${inPath}/v1/batches?key=sk-provider`, {});
    const metrics = await locked.send(`${inPath}/metrics`);
    expect([refused.status, metrics.status]).toEqual([400, 200]);
    expect(refused.text + metrics.text + locked.said).not.toMatch(/key\S*0123456789|sk-provider/);
  });
});
