import { request as send } from "undici";
import { z } from "zod";
import { InputError, KevgateError, messageOf } from "../errors.js";
import { stringifyExactJson } from "./json.js";
import type { Judge, JudgeResponse } from "./judge.js";

const responseSchema = z.looseObject({ answers: z.record(z.string(), z.looseObject({ type: z.string() })) });

/** Any server with a `/v1/systemone` route. `url` is that route, or the server's base. */
export function urlJudge(url: string): Judge {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new InputError("expected a URL that starts with http:// or https://");
  const route = new URL(url);
  route.pathname = route.pathname.replace(/(\/v1(\/systemone)?)?\/?$/, "/v1/systemone");
  const name = route.origin + route.pathname; // without credentials, as it goes into messages
  return {
    info: { model: name },
    async ask({ state, questions, model }, { signal } = {}): Promise<JudgeResponse> {
      try {
        const { statusCode, body } = await send(route, {
          method: "POST",
          headers: { "content-type": "application/json" },
          body: stringifyExactJson({ state, questions, model }),
          headersTimeout: 0, // a server on a CPU can take many minutes
          signal,
        });
        if (statusCode !== 200) throw new Error(`status ${statusCode}: ${(await body.text()).slice(0, 300)}`);
        const parsed = responseSchema.safeParse(await body.json());
        if (!parsed.success) throw new Error("the response has no answers");
        return parsed.data as unknown as JudgeResponse;
      } catch (cause) {
        signal?.throwIfAborted();
        throw new KevgateError(`${name} failed: ${messageOf(cause)}`, { cause });
      }
    },
  };
}
