import { InputError } from "../../errors.js";
import { chatWire } from "./chat.js";
import { messagesWire } from "./messages.js";
import { responsesWire } from "./responses.js";
import type { Wire } from "./wire.js";

// A base URL can have any path, so routes are known by how they end.
const GUARDED: [RegExp, Wire][] = [
  [/\/chat\/completions$/, chatWire],
  [/\/responses$/, responsesWire],
  [/\/v1\/messages$/, messagesWire],
];

const HARMLESS = [
  /^GET \/models(\/[^/]+)?$/,
  /^POST \/(embeddings|moderations|messages\/count_tokens|responses\/input_tokens|oauth\/token)$/,
  /^POST \/(audio\/(speech|transcriptions|translations)|images\/(generations|edits|variations))$/,
  /^\w+ \/(files|uploads|vector_stores|videos|fine_tuning|skills)(\/[\w-]+)*$/,
  /^DELETE \/(?!chat\/completions$)\w+\/[^/]/,
];

/** What a server may decode, cut off or resolve, and so arrive at another route. A model's name may hold a slash. */
const AMBIGUOUS = /%(?!2f)|;|\.\./i;

export function wireFor(method: string, pathname: string): Wire | undefined {
  return method === "POST" ? GUARDED.find(([route]) => route.test(pathname))?.[1] : undefined;
}

/** Whether the answer cannot hold a call. `route` is the path after the API's base. */
export function isHarmless(method: string, route: string): boolean {
  return !AMBIGUOUS.test(route) && HARMLESS.some((harmless) => harmless.test(`${method} ${route}`));
}

/** The same where the base is not known. OpenAI's client fetches `data:,` before an upload. */
export function endsHarmlessly(method: string, { protocol, pathname }: URL): boolean {
  const routes = [...pathname.matchAll(/\//g)].map(({ index }) => pathname.slice(index));
  return protocol === "data:" || routes.some((route) => isHarmless(method, route));
}

export function uncheckedRoute(method: string, pathname: string): InputError {
  return new InputError(
    `${method} ${pathname} could carry a call that the gate cannot check; use a client without the gate`,
  );
}
