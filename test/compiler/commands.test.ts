import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { testBundle } from "../../src/compiler/index.js";
import { kevgate } from "../cli/kevgate.js";
import { repoPath, scratchFile } from "../gate/fixtures.js";
import { ANSWERS, desk, taskOf, textsIn, tools } from "./desk.js";

const mcp = { result: { tools: tools.map(({ input_schema, ...tool }) => ({ ...tool, inputSchema: input_schema })) } };
const openAi = tools.map(({ input_schema, ...tool }) => ({
  type: "function",
  function: { ...tool, parameters: input_schema },
}));
const argsFor = ({ policy, out }, given = tools) => [
  ...["compile", "--policy", policy, "--out", out, "--tools", scratchFile(given)],
];
const answerTo = (prompt) => JSON.stringify(ANSWERS[taskOf(prompt)], null, 2);

test("--exchange writes prompts and takes answers as a chat window gives them, whatever the tools' format", async () => {
  const made = desk();
  const mail = join(made.folder, "mail");
  const rounds = [];
  for (const given of [tools, mcp, openAi]) {
    const { status, stdout } = await kevgate(...argsFor(made, given), "--exchange", mail, "--json");
    const { pending, roles } = JSON.parse(stdout);
    rounds.push([status, pending.length, roles.length]);
    expect(existsSync(made.out)).toBe(false);
    for (const { prompt, answer } of pending) {
      const reply = `\ufeffHere it is {as asked}:\n\n\`\`\`json\n${answerTo(readFileSync(prompt, "utf8"))}\n\`\`\`\nDone.`;
      writeFileSync(answer, reply.replaceAll("\n", "\r\n"));
    }
  }
  expect(rounds).toEqual([
    [3, 1, 0],
    [3, 1, 4],
    [3, 2, 4],
  ]);
  const { status, stdout } = await kevgate(...argsFor(made), "--exchange", mail);
  expect(textsIn(mail)[".gitignore"]).toBe("*.prompt.md\n");
  expect(status).toBe(0);
  expect(stdout).toMatch(/call_librarian +handoff.*shadow mode first.*line 6: Be kind\./s);
});

test("--wait goes on as answers appear", async () => {
  const made = desk();
  const mail = join(made.folder, "mail");
  const args = [repoPath("dist/cli/main.js"), ...argsFor(made), "--exchange", mail, "--wait"];
  const answering = setInterval(() => {
    for (const name of existsSync(mail) ? readdirSync(mail).filter((name) => name.endsWith(".prompt.md")) : []) {
      const answer = join(mail, name.replace(".prompt.md", ".answer.json"));
      if (!existsSync(answer)) writeFileSync(answer, answerTo(readFileSync(join(mail, name), "utf8")));
    }
  }, 50);
  onTestFinished(() => clearInterval(answering));
  expect(await once(spawn(process.execPath, args, { stdio: "ignore" }), "exit")).toEqual([0, null]);
  expect(made.read("tools/renew.js")).toContain("It is reserved.");
});

const STREAMS = {
  openai: (text, isCut) =>
    [
      { choices: [{ delta: { content: text.slice(0, 9) } }] },
      { choices: [{ delta: { content: text.slice(9) }, finish_reason: isCut ? "length" : "stop" }] },
      { choices: [], usage: { prompt_tokens: 7, completion_tokens: 2 } },
    ].map((data) => `data: ${JSON.stringify(data)}\n\n`),
  anthropic: (text, isCut) =>
    [
      { type: "message_start", message: { role: "assistant", content: [], usage: { input_tokens: 7 } } },
      { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
      { type: "content_block_delta", index: 0, delta: { type: "text_delta", text } },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: isCut ? "max_tokens" : "end_turn" }, usage: { output_tokens: 2 } },
      { type: "message_stop" },
    ].map((data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`),
};

async function provider(api, fault = "") {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ headers: request.headers, body });
    if (fault.startsWith("http")) return void response.writeHead(307, { location: fault }).end();
    if (fault === "key") return void response.writeHead(401).end(JSON.stringify({ error: request.headers }));
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(STREAMS[api](answerTo(body.messages[0].content), fault === "cut").join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { requests, url: `http://127.0.0.1:${server.address().port}` };
}

test.each(["openai", "anthropic"])("%s gets the schema, and no key that was meant for another server", async (api) => {
  for (const name of ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"]) vi.stubEnv(name, "sk-elsewhere");
  for (const name of ["OPENAI", "ANTHROPIC"]) vi.stubEnv(`${name}_CUSTOM_HEADERS`, "x-gateway-key: sk-elsewhere");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { requests, url } = await provider(api);
  const llm = ["--llm-api", api, "--llm-url", url, "--llm-model", "org/m", "--json"];
  const { stdout, stderr } = await kevgate(...argsFor(desk()), ...llm);
  expect(JSON.parse(stdout).usage).toEqual({ asked: 4, stored: 0, inputTokens: 28, outputTokens: 8 });
  expect(stderr).toContain("tool-renew: answered, 7 tokens in and 2 out");
  const { response_format, output_config } = requests[0].body;
  expect((response_format?.json_schema ?? output_config.format).schema.required).toContain("give_up");
  expect(JSON.stringify(requests)).not.toContain("sk-elsewhere");
});

test.each(["openai", "anthropic"])("%s: a cut answer and a refused key are errors that name the cause", async (api) => {
  const failure = async (fault) => {
    const llm = { api, url: (await provider(api, fault)).url, model: "m", apiKey: "sk-my-secret" };
    return desk()
      .compile({ llm })
      .catch(({ message }) => message);
  };
  expect(await failure("cut")).toContain("cut at the token limit");
  expect(await failure("key")).toMatch(/^(?!.*sk-my-secret).*401.*\*\*\*/s);
});

test.each(["openai", "anthropic"])("%s: a redirect takes neither the prompt nor the key elsewhere", async (api) => {
  const elsewhere = await provider(api);
  const llm = { api, url: (await provider(api, elsewhere.url)).url, model: "m", apiKey: "sk-my-secret" };
  await expect(desk().compile({ llm })).rejects.toThrow("307");
  expect(elsewhere.requests).toEqual([]);
});

test("an OpenAI-compatible server gets a URL's login, and only those keywords that all servers take", async () => {
  const { requests, url } = await provider("openai");
  await desk().compile({ llm: { url: url.replace("//", "//me:pw@"), model: "m" }, checklist: true });
  expect(requests[0].headers.authorization).toBe(`Basic ${btoa("me:pw")}`);
  const keywordsOf = ({ properties = {}, items = [], anyOf = [], ...rest }) => [
    ...Object.keys(rest),
    ...[...Object.values(properties), items, ...anyOf].flat().flatMap(keywordsOf),
  ];
  const keywords = requests.flatMap(({ body }) => keywordsOf(body.response_format.json_schema.schema));
  expect(new Set(keywords)).toEqual(new Set(["type", "required", "additionalProperties", "enum"]));
});

test("`test` runs the bundle's cases and the user's own, and tells a failure from a crash", async () => {
  const made = desk();
  await made.compile();
  const run = (cases) => kevgate("test", "--bundle", made.out, scratchFile(`cases:\n${cases}`, "mine.yaml"));
  const waive = "  - { name: mine, call: { name: waive }, violations: [], ";
  const [passed, failed, crashed] = await Promise.all([
    run(`${waive}answers: { ill: no } }\n${waive}answers: { ill: no, closed: no }, objections: [ill, closed] }`),
    run(`${waive}answers: { ill: no, closed: no } }`),
    run("  - { name: unseen, call: { name: renew }, violations: [] }"),
  ]);
  expect([passed.status, failed.status, crashed.status]).toEqual([0, 1, 3]);
  expect(passed.stdout).toContain("5 passed, 0 failed");
  expect(failed.stdout).toContain("expected the objections: none; got: closed, ill");
  expect(crashed.stdout).toMatch(/ERROR .*unseen\n.*renew\.js:\d/);
  const files = [scratchFile(`cases:\n${waive}objection: [] }`, "misspelt.yaml")];
  await expect(testBundle({ bundle: made.out, files })).rejects.toThrow('"objection"');
});

test("a bundle without cases does not pass", async () => {
  await expect(testBundle({ bundle: repoPath("test/fixtures/returns") })).rejects.toThrow("found no case");
});
