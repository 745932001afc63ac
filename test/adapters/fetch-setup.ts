import { afterAll } from "vitest";
import { gatedFetch } from "../../src/adapters/fetch.js";
import { createGate } from "../../src/index.js";
import { exampleBundle } from "../gate/fixtures.js";
import { returnsDesk } from "./driver.js";
import { anthropic } from "./fetch-anthropic-driver.js";
import { chat } from "./fetch-chat-driver.js";
import { responses } from "./fetch-responses-driver.js";
import { BASE_URL, upstream } from "./fetch-upstream.js";

/** A sandbox takes a while to start, so the tests of one file share their gates. */
const opened = [];
afterAll(() => Promise.all(opened.map((gate) => gate.close())));
async function open(options) {
  opened.push(await createGate({ bundle: exampleBundle, judge: false, ...options }));
  return opened.at(-1);
}

export const codeGate = await open();

export const formats = [chat, responses, anthropic];
export const modes = formats.flatMap((format) =>
  [false, true].map((stream) => ({ format, stream, name: `${format.name}, ${stream ? "streamed" : "whole"}` })),
);

/** A reply as the provider would send it, for a test to alter. */
export const wholeOf = (format, reply) => format.whole(reply, format.request(returnsDesk), new Map());

/** A gated client of a provider that gives the script's replies, Responses or functions of the request in turn. */
export async function setUp(format, script, { gate, stream = false, client = {}, request: extra = {} } = {}) {
  const seen = [];
  const provider = upstream(format, (request) => {
    const reply = script[seen.push(request) - 1];
    if (!reply) throw new Error("the script has run out");
    return typeof reply === "function" ? reply(request) : reply;
  });
  const gated = gatedFetch(gate ?? codeGate, { fetch: provider, now: returnsDesk.now });
  const sent = [];
  const fetch = (url, init) => {
    sent.push(init);
    return gated(url, init);
  };
  const request = { ...format.request(returnsDesk), ...extra };
  return {
    seen,
    sent,
    request,
    gated,
    ask: (options = {}) => format.ask({ fetch, ...client }, request, { stream, ...options }),
    post: (init = {}) =>
      gated(BASE_URL + format.path, {
        method: "POST",
        headers: { "x-stainless-timeout": "60" },
        body: JSON.stringify({ ...request, stream }),
        ...init,
      }),
  };
}

let judged;
let waiting;

async function askSlowly({ questions }, { signal } = {}) {
  waiting.signal = signal;
  await waiting.released;
  return { answers: Object.fromEntries(Object.keys(questions).map((id) => [id, { type: "noul", noul: 0.5 }])) };
}

/** A gate whose judge answers only once `release` is called. */
export async function slowGate() {
  judged ??= await open({ judge: { ask: askSlowly } });
  waiting = { gate: judged };
  waiting.released = new Promise((resolve) => {
    waiting.release = resolve;
  });
  return waiting;
}
