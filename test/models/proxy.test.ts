import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { createSecureServer } from "node:http2";
import { connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { beforeEach, expect, test, vi } from "vitest";
import { findOnHub } from "../../src/models/hub/hub.js";
import { pullModel } from "../../src/models/hub/pull.js";
import { kevgate } from "./command.js";
import { emptyCache, listen, mockHub, sha256, withoutNetworkSettings } from "./mock-hub.js";

const content = Buffer.from("weights".repeat(1000));
const FILE = { repo: "a/b", file: "c.gguf" };
let cache;
beforeEach(() => {
  cache = emptyCache();
  withoutNetworkSettings();
});

/** Forwards plain requests and tunnels others, to this machine only, for one user. */
async function mockProxy() {
  const seen = [];
  const admits = ({ method, url, headers }) => {
    seen.push({ method, url, headers });
    return headers["proxy-authorization"] === `Basic ${btoa("ann:p@ss")}` && /^(http:\/\/)?127\.0\.0\.1:/.test(url);
  };
  const server = createServer((incoming, outgoing) => {
    if (!admits(incoming)) return outgoing.writeHead(407).end();
    const { method, headers } = incoming;
    request(incoming.url, { method, headers }, (reply) =>
      pipeline(reply, outgoing.writeHead(reply.statusCode, reply.headers), () => {}),
    ).end();
  }).on("connect", (incoming, socket) => {
    if (!admits(incoming)) return socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(socket, connect(Number(incoming.url.split(":")[1]), "127.0.0.1"), socket, () => {});
  });
  const { host } = new URL((await listen(undefined, server)).url);
  return { seen, host, url: `http://ann:p%40ss@${host}` };
}

test("every request of a download goes through HTTP_PROXY", async () => {
  const [hub, proxy] = [await mockHub(content), await mockProxy()];
  vi.stubEnv("HTTP_PROXY", proxy.url);
  expect(readFileSync((await pullModel("kev-4b-bf16")).path)).toEqual(content);
  expect(proxy.seen.map(({ method }) => method)).toContain("GET");
  expect(proxy.seen).toHaveLength(hub.hubRequests.length + hub.storageRequests.length);
});

test("a plain file server under a path is a mirror, over TLS and through HTTPS_PROXY", async ({ skip }) => {
  const [key, cert] = [join(cache, "key.pem"), join(cache, "cert.pem")];
  const options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mirror -addext".split(" ");
  const { status } = spawnSync("openssl", [...options, "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert]);
  skip(status !== 0, "openssl cannot make a certificate");
  const requests = [];
  const tls = { key: readFileSync(key), cert: readFileSync(cert), allowHTTP1: true };
  const server = createSecureServer(tls, (incoming, outgoing) => {
    requests.push([incoming.url, incoming.headers.authorization, incoming.socket, incoming.httpVersion]);
    outgoing.writeHead(200, { "content-length": content.length, etag: `"${sha256(content)}"` }).end(content);
  });
  const [mirror, proxy] = [await listen(undefined, server), await mockProxy()];
  vi.stubEnv("HF_ENDPOINT", `${mirror.url.replace("http", "https")}/hub`);
  vi.stubEnv("HF_TOKEN", "made-up");
  vi.stubEnv("https_proxy", proxy.url);
  vi.stubEnv("NODE_EXTRA_CA_CERTS", cert);

  const { stdout, stderr } = await kevgate("models", "pull", "kev-4b-bf16");
  expect(stdout, stderr).toContain(`verified against the hub's: ${sha256(content)}`);
  expect(new Set(requests.map(([url, token]) => `${url} ${token}`))).toEqual(
    new Set(["/hub/ggml-org/Kev-4B-GGUF/resolve/main/Kev-4B-BF16.gguf Bearer made-up"]),
  );
  expect(proxy.seen.length).toBeGreaterThanOrEqual(new Set(requests.map(([, , socket]) => socket)).size);
  expect(new Set(requests.map(([, , , version]) => version))).toEqual(new Set(["1.1"]));
  expect(JSON.stringify(proxy.seen)).not.toContain("made-up");
});

test("NO_PROXY exempts a host, and a proxy needs no scheme", async () => {
  const [, proxy] = [await mockHub(content), await mockProxy()];
  vi.stubEnv("HTTP_PROXY", proxy.url.replace("http://", ""));
  vi.stubEnv("NO_PROXY", "localhost, 127.0.0.1");
  await findOnHub(FILE);
  expect(proxy.seen).toEqual([]);
  vi.stubEnv("NO_PROXY", "localhost");
  await findOnHub(FILE);
  expect(proxy.seen).toHaveLength(2);
});

test.each([
  ["HTTP_PROXY", (host) => `http://ann:secret@${host}`, /407.*with HTTP_PROXY set/],
  ["HTTP_PROXY", (host) => `ftp://ann:secret@${host}`, /HTTP_PROXY must be an address/],
  ["HF_ENDPOINT", (host) => `http://ann:secret@${host}`, /put the mirror's token in HF_TOKEN/],
  ["HF_TOKEN", () => "secret\nsecret", /HF_TOKEN holds a line break/],
])("a wrong %s is named, and its secret is not", async (name, valueFor, message) => {
  await mockHub(content);
  vi.stubEnv(name, valueFor((await mockProxy()).host));
  const error = await findOnHub(FILE).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("secret");
});
