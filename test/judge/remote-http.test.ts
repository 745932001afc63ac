import { once } from "node:events";
import { createServer } from "node:net";
import { inspect } from "node:util";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { InputError, KevgateError, OverloadError } from "../../src/errors.js";
import { remoteJudge } from "../../src/judge/remote/index.js";
import { CHAT, chatModel, mockJudge, mockServer, systemoneModel, testRemoteJudge, YES_OR_NO } from "./remote-mocks.js";

const errorOf = (judge, options?) => judge.ask(YES_OR_NO, options).then(expect.unreachable, (error) => error);
const url = "http://127.0.0.1:1";

test.each([
  [{ url: "localhost:8080" }, "judge.url: expected a URL that starts with http"],
  [{ url: "ftp://me:hunter22@127.0.0.1" }, "judge.url"],
  [{ url, api: "chat" }, "judge.model: a chat judge needs"],
  [{ url, apiKey: "Bearer hunter22" }, "judge.apiKey"],
  [{ url, apiKey: "" }, "judge.apiKey"],
  [{ url, key: "hunter22" }, '"key"'],
  [{ url, timeoutMs: 2 ** 31 }, "judge.timeoutMs"],
  [{ url, retries: -1 }, "judge.retries"],
  [{ url: "http://me:hunter22@127.0.0.1:1", apiKey: "hunter22" }, "not both"],
])("refuses the options %j", (options, message) => {
  expect(() => remoteJudge(options)).toThrow(
    expect.toSatisfy(
      (error) => error instanceof InputError && error.message.includes(message) && !inspect(error).includes("hunter22"),
    ),
  );
});

test.each([
  ["systemone", "", "/v1/systemone"],
  ["systemone", "/v1/", "/v1/systemone"],
  ["systemone", "/v1/systemone/", "/v1/systemone"],
  ["systemone", "/kev", "/kev/v1/systemone"],
  ["chat", "/", "/v1/chat/completions"],
  ["chat", "/v1", "/v1/chat/completions"],
  ["chat", "/v1beta/openai/", "/v1beta/openai/chat/completions"],
  ["chat", "/chat/completions?api-version=1", "/chat/completions"],
])("%s at %j is the route %s", (api, path, route) => {
  expect(testRemoteJudge({ url: url + path, api, model: "m" }).info).toEqual({
    model: `m at ${url}${route}`,
    backend: "remote",
    contextTokens: 32_768,
  });
});

describe.each([
  ["systemone", {}, systemoneModel],
  ["chat", CHAT, chatModel({ logprobs: true })],
])("%s", (_, api, model) => {
  test.each([
    ["408", () => ({ status: 408 })],
    ["429", () => ({ status: 429 })],
    ["503", () => ({ status: 503 })],
    ["a dropped connection", ({ response }) => void response.destroy()],
    [
      "half a body",
      ({ response }) => void response.writeHead(200, { "content-length": 99 }).write("{", () => response.destroy()),
    ],
  ])("tries again after %s", async (_, fault) => {
    const { judge, calls } = await mockJudge((call, n) => (n === 0 ? fault : model)(call), api);
    expect((await judge.ask(YES_OR_NO)).answers.q.type).toBe("noul");
    expect(calls.map(({ raw }) => raw)).toEqual([calls[0].raw, calls[0].raw]);
  });

  test.each([
    [400, {}, 1, InputError],
    [404, {}, 1, KevgateError],
    [500, {}, 3, KevgateError],
    [429, { retries: 0 }, 1, OverloadError],
  ])("gives up on %i with %j after %i calls", async (status, options, count, Kind) => {
    const { judge, calls } = await mockJudge(() => ({ status, body: { error: { message: "not\n\u001btoday" } } }), {
      ...api,
      ...options,
    });
    const error = await errorOf(judge);
    expect(error.constructor).toBe(Kind);
    expect(error.message).toContain(`status ${status}: not today`);
    expect(calls).toHaveLength(count);
  });

  test("sends the key that it was given, and none from the environment", async () => {
    for (const name of ["OPENAI_API_KEY", "TYPESAFE_API_KEY", "KEVGATE_API_KEY"]) vi.stubEnv(name, "from-environment");
    onTestFinished(() => vi.unstubAllEnvs());
    const { url, calls } = await mockServer(model);
    await testRemoteJudge({ ...api, url }).ask(YES_OR_NO);
    await testRemoteJudge({ ...api, url, apiKey: "sk-given\r\n" }).ask(YES_OR_NO);
    await testRemoteJudge({ ...api, url: `${url.replace("//", "//me:p%40ss@")}?v=2` }).ask(YES_OR_NO);
    expect(calls.map(({ headers }) => headers.authorization)).toEqual([
      undefined,
      "Bearer sk-given",
      `Basic ${btoa("me:p@ss")}`,
    ]);
    expect(calls[2].path).toMatch(/\?v=2$/);
  });

  test.each([200, 400, 401, 500])("shows no secret that comes back with status %i", async (status) => {
    const echo = ({ headers: { authorization }, path }) => {
      const login = authorization.startsWith("Basic") ? atob(authorization.slice(6)) : "";
      return { status, body: { seen: [authorization, path, login] } };
    };
    const { url } = await mockServer(echo);
    for (const options of [
      { url: `${url}?key=SECRET%2Fq`, apiKey: 'SECRET"key' },
      { url: url.replace("//", "//SECRETme:SECRET%40p@") },
    ]) {
      const judge = testRemoteJudge({ ...api, ...options, retries: 0 });
      const shown = inspect([judge, await errorOf(judge)], { depth: null, showHidden: true });
      expect(shown).toContain(status === 401 ? "the key is missing or wrong" : "***");
      expect(shown).not.toMatch(/SECRET|U0VDUkVU/);
    }
  });

  test("stops its call at an abort or a timeout, and does not try again", async () => {
    const controller = new AbortController();
    const aborted = await mockJudge(() => controller.abort("stop"), api);
    expect(await errorOf(aborted.judge, { signal: controller.signal })).toBe("stop");
    const late = await mockJudge(({ response }) => void response.write("{"), { ...api, timeoutMs: 1000 });
    expect((await errorOf(late.judge)).message).toContain("no answer within 1000 ms");
    for (const { calls } of [aborted, late]) {
      await calls[0].closed;
      expect(calls).toHaveLength(1);
    }
  });
});

test("waits as Retry-After says, until aborted", async () => {
  const { judge, calls } = await mockJudge(() => ({ status: 429, headers: { "retry-after": "20" } }));
  expect((await errorOf(judge, { signal: AbortSignal.timeout(1200) })).name).toBe("TimeoutError");
  expect(calls).toHaveLength(1);
});

test.each(["1", "soon", new Date(0).toUTCString()])("tries again after Retry-After: %s", async (value) => {
  const { judge } = await mockJudge((call, n) =>
    n ? systemoneModel(call) : { status: 503, headers: { "retry-after": value } },
  );
  expect((await judge.ask(YES_OR_NO)).answers.q.type).toBe("noul");
});

test.each(["3600", new Date(Date.now() + 3_600_000).toUTCString()])(
  "gives up on a long Retry-After (%#)",
  async (value) => {
    const { judge, calls } = await mockJudge(() => ({ status: 429, headers: { "retry-after": value } }));
    expect((await errorOf(judge)).message).toMatch(/status 429 \(retry after 3\d{3} s\)/);
    expect(calls).toHaveLength(1);
  },
);

test("closing ends a request that waits to try again", async () => {
  const { judge, calls } = await mockJudge(() => ({ status: 429, headers: { "retry-after": "20" } }));
  const asking = errorOf(judge);
  await vi.waitUntil(() => calls[0]?.closed, { timeout: 10_000 });
  await judge.close();
  expect((await asking).message).toBe("the judge is closed");
});

test("follows no redirect", async () => {
  const elsewhere = await mockServer(systemoneModel);
  const { judge } = await mockJudge(() => ({ status: 307, headers: { location: elsewhere.url } }), { apiKey: "sk-1" });
  expect((await errorOf(judge)).message).toContain("redirects are not followed");
  expect(elsewhere.calls).toEqual([]);
});

test.each([
  ["<html>Sign in</html>", "the response is not JSON: <html>Sign in"],
  [" ".repeat(33 * 2 ** 20), "exceeded max size"],
])("refuses a body that cannot be an answer (%#)", async (body, message) => {
  const { judge, calls } = await mockJudge(() => ({ body }));
  expect((await errorOf(judge)).message).toContain(message);
  expect(calls).toHaveLength(1);
});

test("an abort does not wait for a connection to open", async () => {
  const controller = new AbortController();
  const silent = createServer((socket) => {
    onTestFinished(() => void socket.on("error", () => {}).destroy());
    controller.abort("stop");
  }).listen(0, "127.0.0.1");
  await once(silent, "listening");
  onTestFinished(() => void silent.close());
  const judge = testRemoteJudge({ url: `https://127.0.0.1:${silent.address().port}` });
  const asking = errorOf(judge, { signal: controller.signal });
  await once(controller.signal, "abort");
  expect(await Promise.race([asking, new Promise(setImmediate)])).toBe("stop");
});

test("the default timeout grows with the request", async () => {
  const { judge } = await mockJudge(() => {});
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const failures = [10, 100_000].map((length) =>
    judge.ask({ ...YES_OR_NO, state: "x".repeat(length) }).catch(({ message }) => message),
  );
  vi.advanceTimersByTime(3_600_000);
  expect((await Promise.all(failures)).map((message) => Math.round(message.match(/(\d+) ms/)[1] / 1000))).toEqual([
    70, 2070,
  ]);
});
