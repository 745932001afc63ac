import { once } from "node:events";
import { mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { chat } from "../adapters/fetch-chat-driver.js";
import { editedBundle, exampleBundle, now, scratchFolder, scriptedJudge } from "../gate/fixtures.js";
import { clerk, right, startProvider } from "./provider.js";
import { checkOf, heldJudge, metric, recordsIn, requestOf, send, serve, spawnServer, start, until } from "./setup.js";

const CODE = "tools/refund_order.js";
const LENIENT = "function derive() { return { violations: [] }; }";
const outcomeOf = async (server) => (await server.send("/v1/check", checkOf(240))).json().outcome;

test("answers 503 until the model has loaded", async () => {
  let load;
  const server = await start({ judge: new Promise((resolve) => (load = resolve)) });
  onTestFinished(() => server.close());
  const statuses = async () => [
    (await server.send("/healthz")).status,
    (await server.send("/v1/check", checkOf(204))).status,
  ];
  expect([await statuses(), await metric(server.url, "kevgate_ready")]).toEqual([[503, 503], 0]);
  load(scriptedJudge());
  await server.ready;
  expect([await statuses(), await metric(server.url, "kevgate_ready")]).toEqual([[200, 200], 1]);
});

test("is unhealthy for as long as the judge hangs", async () => {
  const requireWorking = vi.fn();
  const { url, send } = await serve({ judge: { ...heldJudge(), requireWorking } });
  const health = async () => {
    const { status, json } = await send("/healthz");
    return [status, json().status, await metric(url, "kevgate_ready")];
  };
  requireWorking.mockImplementation(() => {
    throw new Error("the judge has hung");
  });
  expect(await health()).toEqual([503, "hung", 0]);
  requireWorking.mockReset();
  expect(await health()).toEqual([200, "ready", 1]);
});

test("swaps a changed bundle in with the same judge, and keeps it while the next is broken", async () => {
  const [bundle, judge] = [editedBundle({}), Object.assign(heldJudge(), { close: vi.fn() })];
  const openJudge = vi.fn(async () => judge);
  const server = await serve({ gate: { bundle, judge: {} }, openJudge });
  const health = async () => (await server.send("/healthz")).json().bundle;
  const [first, strict] = [await health(), readFileSync(join(bundle, CODE))];

  const inFlight = server.send("/v1/check", checkOf(240));
  await until(() => expect(judge.signals).toHaveLength(1));
  writeFileSync(join(bundle, CODE), LENIENT);
  await until(() =>
    expect(server.said).toEqual([expect.stringMatching(/^Now serving .* with \d+ checks where there were \d+$/)]),
  );
  judge.release();
  expect((await inFlight).json()).toMatchObject({ outcome: "flag", bundleHash: first.sha256 });
  expect(await outcomeOf(server)).toBe("pass");

  const second = await health();
  writeFileSync(join(bundle, CODE), "function derive( {");
  await until(() => expect(server.said[1]).toMatch(/^Still serving.*refund_order\.js/s));
  expect([await health(), await outcomeOf(server)]).toEqual([{ ...second, stale: true }, "pass"]);
  expect(await metric(server.url, "kevgate_bundle_stale")).toBe(1);

  writeFileSync(join(bundle, CODE), strict);
  await until(async () => expect(await health()).toEqual(first));
  expect([await outcomeOf(server), openJudge.mock.calls.length, judge.close.mock.calls.length]).toEqual(["flag", 1, 0]);
  await server.close();
  expect(judge.close).toHaveBeenCalledOnce();
});

test.each([
  ["a ConfigMap's files", ""],
  ["the bundle's folder", "..data"],
])("follows %s through a link that is pointed elsewhere", async (_, inner) => {
  const volume = join(scratchFolder(), "volume");
  mkdirSync(volume);
  const publish = (version, edits) => {
    renameSync(editedBundle(edits), join(volume, version));
    symlinkSync(version, join(volume, "..data_tmp"));
    renameSync(join(volume, "..data_tmp"), join(volume, "..data"));
  };
  publish("..2026_01", {});
  for (const name of ["bundle.yaml", "policy.md", "tools"]) symlinkSync(join("..data", name), join(volume, name));
  const server = await serve({ gate: { bundle: join(volume, inner) } });
  expect(await outcomeOf(server)).toBe("flag");
  publish("..2026_02", { [CODE]: LENIENT });
  await until(async () => expect(await outcomeOf(server)).toBe("pass"));
});

test("on SIGTERM, finishes the requests in hand and the log, whatever connections are idle", async () => {
  const provider = await startProvider((seen) => signalled.then(() => clerk(seen)));
  onTestFinished(() => provider.close());
  const log = join(scratchFolder(), "log.jsonl");
  const flags = ["--no-judge", "--bundle", exampleBundle, "--now", now, "--log", log, "--upstream", provider.url];
  const server = await spawnServer(flags, { KEVGATE_API_KEY: "own-key\n" });
  const signalled = until(() => expect(server.stderr).toContain("Finishing"));
  await once(connect(Number(new URL(server.url).port), "127.0.0.1").resume(), "connect");

  const asking = chat.ask({ baseURL: `${server.url}/key/own-key/v1`, apiKey: "sk-provider" }, requestOf(chat), {});
  await until(() => expect(provider.seen).toHaveLength(1));
  server.child.kill("SIGTERM");
  expect(chat.read(await asking).calls).toEqual(right.calls);
  expect(await server.exited).toEqual([0, null]);
  expect(recordsIn(log).map(({ action }) => action)).toEqual(["discarded", "passed"]);
  expect(server.stderr + readFileSync(log)).not.toMatch(/own-key|sk-provider/);
  await expect(send(server.url, "/healthz")).rejects.toThrow("ECONNREFUSED");
});

test("a bundle that does not load at the start ends the command", async () => {
  const starting = spawnServer(["--no-judge", "--bundle", editedBundle({ [CODE]: null })]);
  await expect(starting).rejects.toThrow(/exit status 2.*refund_order\.js/s);
});
