import { createHash, timingSafeEqual } from "node:crypto";
import { unescape as percentDecoded } from "node:querystring";
import type { MiddlewareHandler } from "hono";
import { isLoopback } from "../loopback.js";
import type { Env } from "./context.js";
import { refusal } from "./refusal.js";

const KEY_HEADER = "x-kevgate-key";
/** For a client whose own key is the provider's, and which can change nothing but its base URL. */
const KEY_IN_PATH = /^\/key\/([^/]*)(\/.*)$/;

/** The path stays as it was spelled, so that the route which is matched is the route which is forwarded. */
export function splitPath(url: string): { path: string; key?: string } {
  const { pathname } = new URL(url);
  const [, key, path] = KEY_IN_PATH.exec(pathname) ?? [];
  return path ? { path, key: percentDecoded(key as string) } : { path: pathname };
}

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

export type KeyTest = (value: string | undefined) => boolean;

/** Whether a header's value is the server's key, bare or as a bearer token. */
export function keyTest(apiKey: string | undefined): KeyTest {
  const expected = apiKey && digest(apiKey);
  return (value) => !!expected && !!value && timingSafeEqual(digest(value.replace(/^Bearer +/i, "")), expected);
}

export function requireKey(isKey: KeyTest): MiddlewareHandler<Env> {
  return (c, next) => {
    const { headers } = c.env.incoming;
    const offered = [splitPath(c.req.url).key, headers[KEY_HEADER], headers.authorization, headers["x-api-key"]];
    if (offered.some((value) => isKey(value?.toString()))) return next();
    throw refusal(
      401,
      `this server needs its own key: in the header ${KEY_HEADER}, in a base URL that begins with /key/KEY, ` +
        "or as the bearer token where no provider needs one",
    );
  };
}

/** Browsers name the page that a request comes from, in headers that no page can remove. */
export const refusePages: MiddlewareHandler<Env> = (c, next) => {
  const { origin, "sec-fetch-site": site = "none" } = c.env.incoming.headers;
  if (origin !== undefined || site !== "none") throw refusal(403, "requests from web pages are refused");
  return next();
};

/** A page that has pointed its own name at this machine still sends that name. */
export const requireLocalName: MiddlewareHandler<Env> = (c, next) => {
  if (isLoopback(new URL(c.req.url).hostname)) return next();
  throw refusal(403, "without KEVGATE_API_KEY, this server answers only as localhost or a loopback address");
};
