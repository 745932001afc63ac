import { unescape as percentDecoded } from "node:querystring";
import { InputError } from "../../errors.js";

export interface Credentials {
  authorization?: string;
  /** Takes every secret out of a text from the server, which may repeat what it was sent. */
  hide(text: string): string;
}

/** The key, or the URL's user and password. Any value of the URL's query may be a key too. */
export function credentialsOf(url: URL, apiKey: string | undefined): Credentials {
  const login = [url.username, url.password].map((part) => percentDecoded(part));
  const basic = login.some(Boolean) ? Buffer.from(login.join(":")).toString("base64") : undefined;
  if (basic && apiKey) throw new InputError("give the judge an apiKey or a user and password in its URL, not both");
  const secrets = [apiKey ?? "", basic ?? "", ...login, ...url.searchParams.values(), url.search.slice(1)]
    .filter(Boolean)
    .flatMap((secret) => [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length)
    // A dummy key such as "x" is hidden as a word only, or no message could be read.
    .map((secret) => (/^\w{1,7}$/.test(secret) ? new RegExp(`\\b${secret}\\b`, "g") : secret));
  return {
    authorization: apiKey ? `Bearer ${apiKey}` : basic && `Basic ${basic}`,
    hide: (text) => secrets.reduce((rest: string, secret) => rest.replaceAll(secret, "***"), text),
  };
}
