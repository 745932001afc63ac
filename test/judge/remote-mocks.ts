import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { answerOf, softmax } from "../../src/judge/format/answers.js";
import { renderRequest } from "../../src/judge/format/request.js";
import { parseExactJson } from "../../src/judge/json.js";
import { remoteJudge } from "../../src/judge/remote/index.js";

/** A server on loopback until the test ends. `handle` gives `{ status, headers, body }`, or nothing to leave a call open. */
export async function mockServer(handle) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const raw = await text(request).catch(() => undefined);
    if (raw === undefined) return;
    const { url: path, headers } = request;
    const call = { path, headers, raw, body: JSON.parse(raw), response, closed: once(response, "close") };
    const reply = await handle(call, calls.push(call) - 1);
    if (!reply) return;
    response.writeHead(reply.status ?? 200, reply.headers);
    response.end(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, calls };
}

export function testRemoteJudge(options) {
  const judge = remoteJudge(options);
  onTestFinished(() => judge.close());
  return judge;
}

export async function mockJudge(handle, options?) {
  const { url, calls } = await mockServer(handle);
  return { url, calls, judge: testRemoteJudge({ url, ...options }) };
}

export const CHAT = { api: "chat", model: "small" };
export const YES_OR_NO = { state: "The lamp is broken.", questions: { q: { type: "noul", instructions: "Broken?" } } };

/** Arbitrary, and the same for the same text. */
const logitOf = (...texts) => createHash("sha256").update(JSON.stringify(texts)).digest()[0] / 64;

export function systemoneModel({ raw }) {
  const { state, questions } = renderRequest(parseExactJson(raw));
  const answers = questions.map((question) => {
    const logits = question.options.map(({ text }) => logitOf(state, question.instructions, text));
    return [question.id, answerOf(question, softmax(logits))];
  });
  return { body: { answers: Object.fromEntries(answers) } };
}

/** A token and its alternatives, from their probabilities. */
export const tokenOf = (token, alternatives = { [token]: 1 }) => ({
  token,
  logprob: Math.log(alternatives[token]),
  top_logprobs: Object.entries(alternatives).map(([token, p]) => ({ token, logprob: Math.log(p) })),
});

export function completion(content, { tokens, finish = "stop" } = {}) {
  const choice = {
    message: { role: "assistant", content },
    finish_reason: finish,
    logprobs: tokens ? { content: tokens } : null,
  };
  return { body: { choices: [choice], usage: { prompt_tokens: 10, completion_tokens: 2 } } };
}

export const chatModel =
  ({ logprobs }) =>
  ({ body }) => {
    const prompt = body.messages[0].content;
    const labels = prompt.endsWith("Yes or No.") ? ["No", "Yes"] : prompt.match(/^[A-Z]+(?=\. )/gm);
    const p = softmax(labels.map((label) => logitOf(prompt, label)));
    const label = labels[p.indexOf(Math.max(...p))];
    const token = tokenOf(label, Object.fromEntries(labels.map((label, i) => [label, p[i]])));
    return completion(label, { tokens: logprobs && body.logprobs && [token] });
  };
