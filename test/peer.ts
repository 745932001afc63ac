import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { onTestFinished, vi } from "vitest";

/** The path of llama-server, which `npx tsx scripts/build-peer.ts` builds and prints. */
export const peerProgram = process.env.KEVGATE_TEST_PEER;

/** Runs llama-server on loopback until the test ends, or `whenDone` says, and gives its URL. */
export async function startPeer(model, whenDone = onTestFinished) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const args = ["-m", model, "--host", "127.0.0.1", "--port", port, "-t", 1, "-c", 16384, "-np", 4, "-kvu"];
  const server = spawn(peerProgram, [...args.map(String), "--no-warmup"], { stdio: "ignore" });
  whenDone(() => void server.kill("SIGKILL"));
  const url = `http://127.0.0.1:${port}`;
  await vi.waitUntil(
    () =>
      fetch(`${url}/health`).then(
        ({ ok }) => ok,
        () => false,
      ),
    { timeout: 60_000, interval: 200 },
  );
  return url;
}
