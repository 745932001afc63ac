import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { Ajv2020 } from "ajv/dist/2020.js";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { excessOf } from "../../src/conversation/json-size.js";
import { LIMITS } from "../../src/server/limits.js";
import { verdict } from "../../src/server/schemas.js";
import { chat } from "../adapters/fetch-chat-driver.js";
import {
  call,
  checklistBundle,
  idsOf,
  messages,
  propose,
  scratchFile,
  scriptedJudge,
  tools,
  transfer,
} from "../gate/fixtures.js";
import { startProvider } from "./provider.js";
import { checkOf, heldJudge, metric, requestOf, serve, start, until } from "./setup.js";

const provider = await startProvider();
const upstream = `${provider.url}/v1`;
const server = await start({ upstream, judge: scriptedJudge() });
await server.ready;
afterAll(() => Promise.all([server.close(), provider.close()]));

const check = async (body) => (await server.send("/v1/check", body)).json();
const nested = (depth, inner = "") => "[".repeat(depth) + inner + "]".repeat(depth);

test("gives a verdict, at the request's time and with its tools", async () => {
  const { status, headers, json } = await server.send("/v1/check", checkOf(204));
  expect([status, json().outcome, json().id]).toEqual([200, "pass", headers["x-kevgate-decision-id"]]);
  expect(idsOf(await check(checkOf(240)))).toEqual(["code:wrong_amount"]);
  expect(idsOf(await check({ ...checkOf(204), now: "2040-01-01" }))).toEqual(["code:too_late"]);
  expect(idsOf(await check({ ...checkOf("all"), tools }))).toEqual(["arguments:invalid_arguments"]);
  expect((await check(`\ufeff${JSON.stringify({ ...checkOf(204), tools: null, now: null })}`)).outcome).toBe("pass");
});

test("the OpenAPI document describes the request and every field of the verdict", async () => {
  const document = (await server.send("/openapi.json")).json();
  const ajv = new Ajv2020({ strict: false }).addSchema(document, "api");
  const { requestBody, responses } = document.paths["/v1/check"].post;
  const fits = ({ content }, value) => ajv.validate(`api${content["application/json"].schema.$ref}`, value);
  const answer = await check(checkOf(240));
  expect([fits(requestBody, { ...checkOf(240), tools }), fits(requestBody, { messages })]).toEqual([true, false]);
  expect([fits(responses[200], answer), fits(responses[200], {})]).toEqual([true, false]);
  expect(fits(responses[422], await check({}))).toBe(true);
  expect(verdict.parse(answer)).toEqual(answer);
});

test.each(
  [
    [422, "not valid JSON", "{"],
    [422, "not valid JSON", ""],
    [422, "proposal", { messages }],
    [422, "assistant", { messages, proposal: { role: "user", content: "Hello" } }],
    [422, "tool_use", { messages, proposal: { role: "assistant", content: [{ type: "tool_use" }] } }],
    [422, "ISO time", { ...checkOf(204), now: "noon" }],
    [422, "128 levels", nested(100_000)],
    [422, "250000 values", `[${"{},".repeat(300_000)}{}]`],
    [400, "cannot be read", Buffer.from('{"a":"é"}', "latin1")],
    [400, "cannot be read", "{}", "gzip"],
    [415, "Content-Encoding", "{}", "compress"],
    [413, "32 MiB", gzipSync(Buffer.alloc(LIMITS.checkBodyBytes + 1), { level: 1 }), "gzip"],
    [413, "32 MiB", zstdCompressSync(Buffer.alloc(LIMITS.checkBodyBytes + 1)), "zstd"],
  ].map(([status, reason, body, encoding = "identity"]) => ({ status, reason, body, encoding })),
)("answers $status: $reason", async ({ status, reason, body, encoding }) => {
  const answer = await server.send("/v1/check", body, { headers: { "content-encoding": encoding } });
  expect([answer.status, answer.json().detail]).toEqual([status, expect.stringContaining(reason)]);
});

test("brackets in strings are no nesting, however the strings are escaped", async () => {
  const tricky = fc.string({ unit: fc.constantFrom('"', "\\", "[", "{", "]", ",", "a") });
  const property = fc.property(fc.array(tricky), (strings) => {
    const inner = JSON.stringify(strings);
    expect(excessOf(nested(127, inner))).toBeUndefined();
    expect(excessOf(`[${inner},${nested(128)}]`)).toContain("nesting");
  });
  await fc.assert(property, { seed: 8 });
});

test.each(["/v1/check", "/v1/systemone", chat.path])("%s refuses a huge body before it has come", async (path) => {
  const headers = { "content-type": "application/json", "content-length": LIMITS.proxiedBodyBytes + 1 };
  const outgoing = request(server.url + path, { method: "POST", headers }).on("error", () => {});
  outgoing.write("{");
  expect((await once(outgoing, "response"))[0].statusCode).toBe(413);
  outgoing.destroy();
  expect((await server.send(path, nested(200))).status).toBe(422);
});

test("refuses a body of unstated length once it is too large", async () => {
  const outgoing = request(`${server.url}/v1/check`, {
    method: "POST",
    headers: { "content-type": "application/json" },
  });
  outgoing.on("error", () => {}).write(Buffer.alloc(LIMITS.checkBodyBytes + 1, " "));
  expect((await once(outgoing, "response"))[0].statusCode).toBe(413);
  outgoing.destroy();
});

test("answers 429 on every route while the queue is full, and frees the places of clients that leave", async () => {
  const judge = heldJudge();
  const { url, send } = await serve({ upstream, judge, maxQueue: 2 });
  // Two requests on one connection, the second behind the first.
  const body = JSON.stringify(checkOf(204));
  const head = `POST /v1/check HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n`;
  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  socket.write(`${head}content-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`.repeat(2));
  await until(() => expect(judge.signals).toHaveLength(2));
  expect(await metric(url, "kevgate_queue_depth")).toBe(2);
  for (const path of ["/v1/check", "/v1/systemone", chat.path]) {
    const { status, headers } = await send(path, requestOf(chat));
    expect([status, headers["retry-after"]]).toEqual([429, "1"]);
  }
  socket.destroy();
  await until(async () => expect(await metric(url, "kevgate_queue_depth")).toBe(0));
  expect(judge.signals.map(({ aborted }) => aborted)).toEqual([true, true]);
  judge.release();
  expect((await send("/v1/check", body)).status).toBe(200);
});

test("counts outcomes by tool and source, under no name that a client made up", async () => {
  const { url, send } = await serve();
  for (const amount of [204, 240, 240]) await send("/v1/check", checkOf(amount));
  for (let n = 0; n < 20; n++) {
    await send("/v1/check", { messages, proposal: propose(call(`made_up_${n}`, "{")) });
    await send(`/made_up_${n}`);
  }
  const expected = {
    'kevgate_checks_total{tool="refund_order",outcome="pass"}': 1,
    'kevgate_checks_total{tool="refund_order",outcome="flag"}': 2,
    'kevgate_findings_total{tool="refund_order",source="code"}': 2,
    'kevgate_findings_total{tool="(other)",source="arguments"}': 20,
    'kevgate_decisions_total{action="checked"}': 23,
    'kevgate_check_seconds_count{stage="derive"}': 3,
    'kevgate_request_seconds_count{route="/v1/check",status="200"}': 23,
    'kevgate_request_seconds_count{route="other",status="404"}': 20,
  };
  for (const [series, value] of Object.entries(expected)) expect(await metric(url, series), series).toBe(value);
  expect((await send("/metrics")).text).not.toContain("made_up");
});

test("a judge that fails is counted each time and told of once, on a hand-off too", async () => {
  const judge = { ask: () => Promise.reject(new Error("status 401")) };
  const { url, send, said } = await serve({ judge, gate: { bundle: checklistBundle() } });
  await send("/v1/check", { messages, proposal: propose(transfer) });
  await send("/v1/check", checkOf(204));
  expect(await metric(url, 'kevgate_failures_total{part="judge"}')).toBe(2);
  expect(said).toEqual([expect.stringMatching(/^The judge failed in the check .*status 401/)]);
});

test("shadow mode needs a log, and its waiting and lost checks are counted", async () => {
  await expect(start({ gate: { shadow: true } })).rejects.toThrow("--shadow needs --log");
  const judge = heldJudge();
  const redact = () => Promise.reject(new Error("full"));
  const { url, send } = await serve({ judge, gate: { shadow: true, log: scratchFile(""), redact } });
  for (const amount of [204, 240]) await send("/v1/check", checkOf(amount));
  const counts = () => Promise.all(["queue_depth", "lost_total"].map((name) => metric(url, `kevgate_shadow_${name}`)));
  expect(await counts()).toEqual([2, 0]);
  judge.release();
  await until(async () => expect(await counts()).toEqual([0, 2]));
});
