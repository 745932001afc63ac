import { type Dispatcher, fetch } from "undici";
import { InputError, KevgateError } from "../../errors.js";
import { networkFault, proxyDispatcher } from "../../proxy.js";

const TIMEOUT_MS = 20_000;
const MAX_REDIRECTS = 5;

/** The hub cannot be reached, refuses the file, or sends other bytes than it should. */
export class DownloadError extends KevgateError {
  override name = "DownloadError";
}

export interface HubFile {
  repo: string;
  file: string;
  revision?: string;
}

export interface RemoteFile {
  /** Where the hub's redirects end. It may be signed, and expire. */
  url: string;
  headers: Record<string, string>;
  bytes: number;
  /** The hub's own: SHA-256 for a large file, git's SHA-1 for a small one. */
  hash?: string;
}

/** Asks the hub (`HF_ENDPOINT`) about a file. `HF_TOKEN` goes to the hub alone, never to a host it redirects to. */
export async function findOnHub(source: HubFile, signal?: AbortSignal): Promise<RemoteFile> {
  const dispatcher = proxyDispatcher();
  return followRedirects(source, dispatcher, signal).finally(() => dispatcher.destroy());
}

async function followRedirects(source: HubFile, dispatcher: Dispatcher, signal?: AbortSignal): Promise<RemoteFile> {
  const { repo, file, revision = "main" } = source;
  const hub = hubAddress();
  const token = process.env.HF_TOKEN?.trim();
  // The error for a bad header would print it.
  if (token && /[^ -~]/.test(token)) throw new InputError("HF_TOKEN holds a line break or a character outside ASCII");
  const failure = (reason: string, cause?: unknown): DownloadError =>
    new DownloadError(`cannot download ${repo}/${file}: ${reason}`, { cause });

  let url = new URL(`${repo}/resolve/${revision}/${file}`, hub);
  let etag: string | null = null;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const atHub = url.origin === hub.origin;
    const headers = { "accept-encoding": "identity", ...(atHub && token && { authorization: `Bearer ${token}` }) };
    const response = await fetch(url, {
      method: "HEAD",
      redirect: "manual",
      headers,
      dispatcher,
      signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
    }).catch((error) => {
      signal?.throwIfAborted();
      throw failure(`${url.host} cannot be reached (${networkFault(error)})`, error);
    });
    // A storage host's own ETag can look like a SHA-256 and is not the file's.
    etag ??= response.headers.get("x-linked-etag") ?? (atHub && response.ok ? response.headers.get("etag") : null);
    if (response.ok) {
      const hash = etag?.match(/\b(?:[0-9a-f]{64}|[0-9a-f]{40})\b/)?.[0];
      return { url: url.href, headers, bytes: Number(response.headers.get("content-length")), hash };
    }
    const location = response.headers.get("location");
    if (!location) throw failure(`${url.host} answered ${response.status}${explain(response.status)}`);
    url = new URL(location, url);
  }
  throw failure(`${hub.host} redirects more than ${MAX_REDIRECTS} times`);
}

function hubAddress(): URL {
  const address = process.env.HF_ENDPOINT?.trim() || "https://huggingface.co";
  if (/^[^/]*(\/\/)?[^/]*@/.test(address)) {
    throw new InputError("HF_ENDPOINT cannot hold a user name or password: put the mirror's token in HF_TOKEN");
  }
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new InputError(`HF_ENDPOINT must be an http:// or https:// address, not "${address}"`);
  }
  return new URL(address.endsWith("/") ? address : `${address}/`);
}

function explain(status: number): string {
  if (status === 401 || status === 403) return " (refused: check HF_TOKEN, or name a mirror in HF_ENDPOINT)";
  return status === 404 ? " (no such file)" : "";
}
