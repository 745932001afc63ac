import { randomUUID } from "node:crypto";
import type { Handler } from "hono";
import { readRequestBody } from "../judge/format/body.js";
import type { Judge } from "../judge/judge.js";
import { readJsonText } from "./body.js";
import type { Env, RequestContext } from "./context.js";
import { LIMITS } from "./limits.js";
import type { LiveGate } from "./live-gate.js";
import { refusal } from "./refusal.js";

const REQUEST_ID = "x-typesafe-request-id";
/** The second is what TypeSafe's SDK asks for by default. Any name gets the model that is loaded. */
const MODEL_NAMES = ["kev-latest", "jev-latest"];

function judgeFor(c: RequestContext, live: LiveGate): Judge {
  c.header(REQUEST_ID, c.req.header(REQUEST_ID) ?? randomUUID().replaceAll("-", ""));
  if (!live.judge) throw refusal(404, "this server runs without a judge");
  return live.judge.lent;
}

export function systemOne(live: LiveGate, dateFacts: boolean): Handler<Env> {
  return async (c) => {
    const judge = judgeFor(c, live);
    const request = readRequestBody(await readJsonText(c, LIMITS.questionBodyBytes), dateFacts);
    return c.json(await judge.ask(request, { signal: c.var.signal }));
  };
}

export function listModels(live: LiveGate): Handler<Env> {
  return (c) => {
    const { model, backend, contextTokens } = judgeFor(c, live).info ?? {};
    // A GGUF file does not say when it was released.
    const card = { description: `${model} on ${backend}`, release_date: "", backend, max_state_tokens: contextTokens };
    return c.json({ models: MODEL_NAMES.map((name) => ({ name, ...card })) });
  };
}
