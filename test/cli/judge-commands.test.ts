import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { conversation, exampleBundle, scratchFile, scratchFolder } from "../gate/fixtures.js";
import { goldenVocabulary, tinyKev } from "../models/fixtures.js";
import { peerProgram, startPeer } from "../peer.js";
import { hasShared, sharedPath } from "../shared.js";
import { kevgate } from "./kevgate.js";

const model = await tinyKev();

describe("ask", () => {
  const request = (number) =>
    `{"state": {"n": ${number}}, "questions": {"q": {"type": "choice", "criteria": {"9": null, "1": null}}}}`;
  const ask = (text, ...more) => kevgate("ask", scratchFile(text), "--model", model, ...more);

  test("prints the response, names the backend, and reads numbers as they are written", async () => {
    const [whole, float] = [await ask(request("1"), "--json"), await ask(`\ufeff${request("1.0")}\r\n`)];
    expect([whole.status, whole.stderr]).toEqual([0, expect.stringMatching(/^Judge: .*\(random weights\) on \w+/)]);
    const [first, second] = [JSON.parse(whole.stdout), JSON.parse(float.stdout)];
    expect(first).toMatchObject({ model: "kev-latest", answers: { q: { type: "choice" } } });
    expect(second.usage.input_tokens - first.usage.input_tokens).toBe(".0".length);
  });

  test("bad input is status 2", async () => {
    const cut = scratchFile(readFileSync(model).subarray(0, 20_000), "cut.gguf");
    const results = [
      await ask("{"),
      await ask('{"state": 1}'),
      await ask(request(1), "--model", cut),
      await ask(request(1), "--model", "kev-4b"),
    ];
    expect(results.map(({ status, stdout, stderr }) => [status, stdout, stderr])).toEqual(
      [/not valid JSON.*line 1/, /request\.questions/, /cut\.gguf/, /kevgate models pull kev-4b/].map((message) => [
        2,
        "",
        expect.stringMatching(message),
      ]),
    );
  });
});

test.skipIf(!hasShared)("airline episodes replay on the native judge", async () => {
  const airline = (file) => sharedPath(`corpus/airline/${file}`);
  const options = [
    "--bundle",
    "bundles/airline",
    "--policy",
    airline("policy.md"),
    "--model",
    // With one token a byte, these conversations would be four times as long.
    await tinyKev({ vocabulary: await goldenVocabulary() }),
    "--limit",
    "6",
    "--json",
  ];
  const { status, stdout } = await kevgate("replay", airline("episodes.jsonl.gz"), ...options);
  expect([status, JSON.parse(stdout)]).toMatchObject([
    0,
    {
      episodes: 6,
      errors: 0,
      notes: expect.arrayContaining([expect.stringMatching(/no calibration.*random weights/)]),
    },
  ]);
});

describe("bench", () => {
  const small = [
    "--state-tokens",
    "900",
    "--new-tokens",
    "300",
    "--questions",
    "3",
    "--runs",
    "2",
    "--concurrency",
    "2",
    "--threads",
    "1",
  ];

  test("times random weights, says so, and draws a chart", async () => {
    const chart = join(scratchFolder(), "chart.svg");
    const { status, stdout, stderr } = await kevgate("bench", "--random", "tiny", ...small, "--json", "--chart", chart);
    expect(status).toBe(0);
    const { rows } = JSON.parse(stdout);
    expect(
      rows.map(({ scenario, concurrency, checks, questions }) => [scenario, concurrency, checks, questions]),
    ).toEqual([
      ["new", 1, 2, 3],
      ["ongoing", 1, 2, 3],
      ["read-ahead", 1, 2, 3],
      ["concurrent", 2, 2, 3],
    ]);
    // Each scenario reads what it says is unread, and then the call and its questions.
    for (const { stateTokens, newTokens, tokensPerSecond, checksPerSecond } of rows) {
      expect(Math.abs(stateTokens - 900)).toBeLessThan(150);
      expect(tokensPerSecond / checksPerSecond - newTokens).toSatisfy((rest) => rest > 50 && rest < 300);
    }
    expect(stderr).toMatch(/\(random weights\) on .*\ncheck .*p95 ms/);
    expect(readFileSync(chart, "utf8")).toMatch(/^<svg.*random weights/s);
  });

  test.skipIf(!peerProgram)("compares with a peer on recorded episodes", async () => {
    const episodes = [
      "--episodes",
      scratchFile(conversation),
      "--bundle",
      exampleBundle,
      "--scenarios",
      "read-ahead",
      "--runs",
      "1",
    ];
    const { stdout } = await kevgate(
      "bench",
      "--model",
      model,
      "--peer",
      await startPeer(model),
      ...episodes,
      "--threads",
      "1",
      "--json",
    );
    expect(JSON.parse(stdout).rows[0].peer.largestDifference).toSatisfy((gap) => gap > 0 && gap < 0.01);
  });

  test.each([
    [["--random", "tiny", "--peer", "http://127.0.0.1:1"], "exactly one --model"],
    [["--random", "5b"], "Expected one of"],
    [["--model", model, "--peer", "localhost"], "starts with http"],
    [["--model", model, "--bundle", exampleBundle], "go together"],
    [["--model", model, "--chart", `${model}/chart.svg`], "cannot write"],
  ])("refuses %j", async (args, message) => {
    expect(await kevgate("bench", ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});

test("check without a bundle, on a judge at a URL, with roles and a log", async () => {
  const server = createServer(async (request, response) => {
    const ids = Object.keys((await json(request)).questions);
    response.end(JSON.stringify({ answers: Object.fromEntries(ids.map((id) => [id, { type: "noul", noul: 0.01 }])) }));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  const log = join(scratchFolder(), "log.jsonl");
  const check = (...more) =>
    kevgate(
      "check",
      scratchFile(conversation),
      "--judge-url",
      `http://127.0.0.1:${server.address().port}`,
      "--log",
      log,
      ...more,
    );
  expect(await check()).toMatchObject({ status: 1, stdout: expect.stringContaining("action.requested") });
  expect((await check("--disable", "requested-action")).status).toBe(0);
  expect((await check("--roles", scratchFile({ read: ["refund_order"] }))).status).toBe(0);
  expect((await check("--control", "random:1:7")).stdout).toContain("control: picked");
  expect((await check("--control", "random")).status).toBe(2);
  expect(readFileSync(log, "utf8").match(/"outcome":"\w+"/g)).toEqual(
    ["flag", "pass", "flag"].map((outcome) => `"outcome":"${outcome}"`),
  );
});
