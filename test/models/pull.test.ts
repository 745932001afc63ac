import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { requireEntry } from "../../src/models/catalogue.js";
import { DownloadError, pullModel } from "../../src/models/hub/pull.js";
import { locateModel, modelPath, modelsDir } from "../../src/models/store.js";
import { kevgate } from "./command.js";
import { emptyCache, mockHub, sha256 } from "./mock-hub.js";

const large = createHash("shake128", { outputLength: 1 << 20 }).digest();
const small = large.subarray(0, 10_000);
const UNHASHED = "kev-4b-bf16";
const entryFor = (content) => ({ ...requireEntry("kev-4b"), bytes: content.length, sha256: sha256(content) });
const hashOnDisk = (path) => sha256(readFileSync(path));

beforeEach(() => void emptyCache());

describe("pullModel", () => {
  test("takes the pinned revision, verifies it, and needs no network the second time", async () => {
    const hub = await mockHub(small);
    const entry = entryFor(small);
    const onProgress = vi.fn();
    const { path, ...result } = await pullModel(entry, { onProgress });
    expect(result).toEqual({ id: "kev-4b", downloaded: true, verifiedBy: "catalogue", hash: entry.sha256 });
    expect(hub.hubRequests[0].url).toBe(`/ggml-org/Kev-4B-GGUF/resolve/${entry.revision}/Kev-4B-Q8_0.gguf`);
    expect(onProgress).toHaveBeenLastCalledWith(small.length, small.length);
    expect(hashOnDisk(path)).toBe(entry.sha256);
    expect(readdirSync(modelsDir())).toEqual([entry.file]);
    hub.close();
    expect(await pullModel(entry)).toMatchObject({ downloaded: false, verifiedBy: "catalogue" });
  });

  test("sends the token to the hub and not to its storage", async () => {
    const hub = await mockHub(small);
    vi.stubEnv("HF_TOKEN", "made-up\r\n");
    await pullModel(UNHASHED);
    const tokens = (requests) => [...new Set(requests.map(({ headers }) => headers.authorization))];
    expect(tokens(hub.hubRequests)).toEqual(["Bearer made-up"]);
    expect(tokens(hub.storageRequests)).toEqual([undefined]);
  });

  test.each([
    ["goes silent", () => {}, /stopped: .*Timeout/],
    ["hangs up", (response) => response.destroy(), /stopped: other side closed/],
    ["ends early", (response) => response.writeHead(206).end(), /stopped: the connection ended early/],
    ["starts refusing", (response) => response.writeHead(403).end(), /stopped: 127.0.0.1:\d+ answered 403\. Run it/],
  ])("a download whose host %s is no model, and is resumed", async (_, afterCut, message) => {
    const hub = Object.assign(await mockHub(large), { cutAt: 300_000, afterCut });
    const error = await pullModel(UNHASHED, { stallMs: 2000 }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(DownloadError);
    expect(error.message).toMatch(message);
    await expect(locateModel(UNHASHED)).rejects.toThrow("kevgate models pull");

    Object.assign(hub, { cutAt: Infinity, sent: 0 });
    await pullModel(UNHASHED);
    expect(hub.sent).toBeLessThan(large.length);
    expect(hashOnDisk((await locateModel(UNHASHED)).path)).toBe(hub.hash);
  });

  test.each([true, false])(
    "reconnects through the hub, whose address may have expired (ranges: %s)",
    async (hasRanges) => {
      const hub = Object.assign(await mockHub(large), { cutAt: 300_000, hasRanges });
      const onProgress = () => Object.assign(hub, { cutAt: Infinity });
      expect(hashOnDisk((await pullModel(UNHASHED, { onProgress })).path)).toBe(hub.hash);
      expect(hub.hubRequests).toHaveLength(2);
    },
  );

  test.each([
    ["the catalogue's", entryFor(small)],
    ["the hub's", UNHASHED],
  ])("bytes that do not have %s hash leave nothing behind", async (_, model) => {
    Object.assign(await mockHub(small), { content: Buffer.from(small).fill(0, 500, 510) });
    await expect(pullModel(model)).rejects.toThrow(`does not have the hash ${sha256(small)}`);
    expect(readdirSync(modelsDir())).toEqual([]);
  });

  test.each([
    ["has another file than the catalogue", "kev-4b", {}, /the catalogue expects 7c2ebed9/],
    ["gives no hash", UNHASHED, { hash: undefined }, /gives no hash/],
    ["refuses", "kev-4b", { refusal: 403 }, /Kev-4B-Q8_0.gguf: .* answered 403 .*HF_TOKEN/],
    ["lacks the file", "kev-4b", { refusal: 404 }, /answered 404 \(no such file\)/],
  ])("downloads nothing from a hub that %s", async (_, id, behaviour, message) => {
    const hub = Object.assign(await mockHub(small), behaviour);
    await expect(pullModel(id)).rejects.toThrow(message);
    expect(hub.hubRequests).toHaveLength(1);
    expect(hub.storageRequests.filter(({ method }) => method === "GET")).toEqual([]);
  });

  test("names a hub that cannot be reached, and an address that is none", async () => {
    (await mockHub(small)).close();
    await expect(pullModel("kev-4b")).rejects.toThrow(/127.0.0.1:\d+ cannot be reached \(ECONNREFUSED\)/);
    vi.stubEnv("HF_ENDPOINT", "localhost:8080");
    await expect(pullModel("kev-4b")).rejects.toThrow("HF_ENDPOINT must be an http:// or https:// address");
  });

  test("sets a damaged file aside, and two pulls at once download once", async () => {
    const hub = await mockHub(small);
    const entry = entryFor(small);
    mkdirSync(modelsDir());
    writeFileSync(modelPath(entry), Buffer.alloc(small.length));
    const pulls = await Promise.all([pullModel(entry), pullModel(entry)]);
    expect(pulls.map(({ downloaded }) => downloaded).sort()).toEqual([false, true]);
    expect(hub.sent).toBe(small.length);
    expect(readdirSync(modelsDir()).sort()).toEqual([entry.file, expect.stringMatching(/\.rejected$/)]);
  });

  test("can be cancelled", async () => {
    Object.assign(await mockHub(large), { cutAt: 300_000, afterCut: () => {} });
    const controller = new AbortController();
    const onProgress = () => controller.abort(new Error("enough"));
    await expect(pullModel(UNHASHED, { onProgress, signal: controller.signal })).rejects.toThrow("enough");
    expect(readdirSync(modelsDir()).filter((name) => !name.endsWith(".part"))).toEqual([]);
  });
});

describe("kevgate models", () => {
  const models = (...args) => kevgate("models", ...args);

  test("pull keeps progress off stdout and says whose hash it used, and list shows the result", async () => {
    const hub = await mockHub(small);
    const pulled = await models("pull", UNHASHED, "--json");
    expect(JSON.parse(pulled.stdout).models).toMatchObject([{ id: UNHASHED, verifiedBy: "hub", hash: hub.hash }]);
    expect(pulled.stderr).toContain("100%");
    expect(readFileSync(`${modelPath(requireEntry(UNHASHED))}.sha256`, "utf8")).toContain(hub.hash);
    const { stdout } = await models("list");
    expect(stdout).toMatch(/^kev-4b +Q8_0 +4.5 GB +8192 +missing +the default$/m);
    expect(stdout).toMatch(/^kev-4b-bf16 .* 10 kB .* ready$/m);
    const listed = JSON.parse((await models("list", "--json")).stdout).models;
    expect(listed.filter(({ status }) => status === "ready").map(({ id }) => id)).toEqual([UNHASHED]);
  });

  test("a mistyped id is status 2 before any download, and a refusal is status 3", async () => {
    const hub = Object.assign(await mockHub(small), { refusal: 403 });
    expect(await models("pull", "kev-4b", "kev-5b")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("kev-5b"),
    });
    expect(hub.hubRequests).toEqual([]);
    const refused = await models("pull");
    expect(refused).toMatchObject({ status: 3, stdout: "" });
    expect(refused.stderr).toMatch(/Kev-4B-Q8_0.gguf.*403/);
  });
});
