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
  /^GET .*\/models(\/[^/]+)?$/,
  /^POST .*\/(embeddings|moderations|messages\/count_tokens|responses\/input_tokens|oauth\/token)$/,
  /^POST .*\/(audio\/(speech|transcriptions|translations)|images\/(generations|edits|variations))$/,
  /\/(files|uploads|vector_stores|videos|fine_tuning|skills)(\/[\w-]+)*$/,
  /^DELETE /,
];

export function wireFor(method: string, { pathname }: URL): Wire | undefined {
  return method === "POST" ? GUARDED.find(([route]) => route.test(pathname))?.[1] : undefined;
}

/** Whether the answer cannot hold a call. OpenAI's client fetches `data:,` before an upload. */
export function isHarmless(method: string, { protocol, pathname }: URL): boolean {
  return protocol === "data:" || HARMLESS.some((route) => route.test(`${method} ${pathname}`));
}
