import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** An empty cache folder, in force until the test ends. */
export function emptyCache() {
  const folder = mkdtempSync(join(tmpdir(), "kevgate-"));
  vi.stubEnv("KEVGATE_CACHE", folder);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  return folder;
}

export function withoutNetworkSettings() {
  for (const name of ["HF_TOKEN", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"]) {
    for (const spelling of [name, name.toLowerCase()]) vi.stubEnv(spelling, undefined);
  }
}

export async function listen(handle, server = createServer(handle)) {
  server.listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => {
    server.close();
    // An HTTP/2 server has no such method.
    server.closeAllConnections?.();
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

/**
 * A hub that answers for any file with `content`, and like the real one redirects to a storage host. It is
 * `HF_ENDPOINT` until the test ends. A test changes its behaviour through the fields of the result.
 */
export async function mockHub(content) {
  const mock = {
    content,
    hash: sha256(content),
    refusal: 0,
    /** After this many bytes, storage cuts the connection and then does as `afterCut` says. */
    cutAt: Infinity,
    afterCut: (response) => response.destroy(),
    hasRanges: true,
    sent: 0,
    hubRequests: [],
    storageRequests: [],
  };
  const storage = await listen((request, response) => {
    mock.storageRequests.push(request);
    const size = mock.content.length;
    const headers = { "accept-ranges": "bytes", etag: `"${sha256("not the file's hash")}"` };
    if (request.method === "HEAD") return response.writeHead(200, { ...headers, "content-length": size }).end();
    if (mock.sent >= mock.cutAt) return mock.afterCut(response);
    const from = mock.hasRanges ? Number(request.headers.range?.match(/\d+/) ?? 0) : 0;
    const wanted = mock.content.subarray(from);
    const part = wanted.subarray(0, mock.cutAt - mock.sent);
    mock.sent += part.length;
    response.writeHead(from > 0 ? 206 : 200, { "content-length": wanted.length });
    if (part.length === wanted.length) response.end(part);
    else response.write(part, () => setTimeout(() => response.destroy(), 100));
  });
  const hub = await listen((request, response) => {
    mock.hubRequests.push(request);
    const headers = {
      location: `${storage.url}/blob?signature=secret`,
      ...(mock.hash && { "x-linked-etag": `"${mock.hash}"` }),
    };
    (mock.refusal ? response.writeHead(mock.refusal) : response.writeHead(302, headers)).end();
  });
  vi.stubEnv("HF_ENDPOINT", hub.url);
  withoutNetworkSettings();
  onTestFinished(() => void vi.unstubAllEnvs());
  return Object.assign(mock, hub);
}
