import { randomUUID } from "node:crypto";
import type { Handler } from "hono";
import { DECISION_ID_HEADER } from "../adapters/wire/gated.js";
import { readJson, readShape } from "../conversation/shape.js";
import { readJsonText } from "./body.js";
import type { Env } from "./context.js";
import { LIMITS } from "./limits.js";
import { checkRequest } from "./schemas.js";

export function check(defaultNow: string | undefined): Handler<Env> {
  return async (c) => {
    const { gate, signal } = c.var;
    const body = readJson(await readJsonText(c, LIMITS.checkBodyBytes));
    const { tools, now, ...request } = readShape(checkRequest, body, "");
    const id = randomUUID();
    const verdict = await gate.check({ ...request, tools: tools ?? undefined, now: now ?? defaultNow, signal, id });
    return c.json(verdict, 200, { [DECISION_ID_HEADER]: id });
  };
}
