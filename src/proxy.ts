import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import { InputError, messageOf } from "./errors.js";
import { isLoopback } from "./loopback.js";

/** Under HTTP/2, requests would share a connection, and its faults have codes that the retries do not know. */
export const HTTP_1 = { allowH2: false };

/** Follows `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`, in either case. */
export function proxyDispatcher(options?: EnvHttpProxyAgent.Options): EnvHttpProxyAgent {
  return new EnvHttpProxyAgent({
    ...options,
    ...HTTP_1,
    httpProxy: proxyAddress("HTTP_PROXY"),
    httpsProxy: proxyAddress("HTTPS_PROXY"),
    // Many proxies refuse a tunnel to any port but 443.
    proxyTunnel: false,
  });
}

/** For one server. A proxy could not reach one on this machine, and should not see what is sent to it. */
export function dispatcherFor({ hostname }: URL, options?: Agent.Options): Dispatcher {
  return isLoopback(hostname) ? new Agent({ ...options, ...HTTP_1 }) : proxyDispatcher(options);
}

/** What lies under `fetch failed`, and whether a proxy may be to blame. */
export function networkFault(error: unknown): string {
  const { cause, code } = error as NodeJS.ErrnoException;
  if (cause) return networkFault(cause);
  const fault = /^E(CONN|NET|HOST|NOTFOUND|AI_|TIMEDOUT)/.test(String(code)) ? code : messageOf(error);
  const proxies = ["HTTPS_PROXY", "HTTP_PROXY"].filter(proxyAddress);
  return proxies.length > 0 ? `${fault}, with ${proxies.join(" and ")} set` : `${fault}`;
}

function proxyAddress(name: string): string {
  const given = (process.env[name.toLowerCase()] || process.env[name] || "").trim();
  const address = given === "" || given.includes("://") ? given : `http://${given}`;
  if (address === "" || (/^(https?|socks5?):/i.test(address) && URL.canParse(address))) return address;
  // Not quoted, since it may hold a password.
  throw new InputError(`${name} must be an address such as http://proxy.example:3128`);
}
