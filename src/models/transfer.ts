import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { RemoteFile } from "./hub.js";

/** The built file, whether this one runs from src/ or dist/. */
const WORKER = new URL("../../dist/models/transfer-worker.js", import.meta.url);

interface TransferOptions {
  onProgress: (bytes: number) => void;
  signal?: AbortSignal;
  stallMs: number;
}

/**
 * Fetches `remote` to `path` with node-llama-cpp's downloader, which resumes from `path`.ipull. It gets a thread of its
 * own because it retries a dead host for over ten minutes even when cancelled, and reports a refusal or a full disk in
 * mid-file as an unhandled rejection, which would end the caller's process.
 */
export async function transfer(remote: RemoteFile, path: string, options: TransferOptions): Promise<void> {
  const worker = new Worker(WORKER, { workerData: { remote, path }, execArgv: [] });
  const stalled = new Error(`nothing arrived for ${options.stallMs / 1000} s`);
  const watchdog = setTimeout(() => worker.emit("error", stalled), options.stallMs);
  worker.on("message", (bytes: number) => {
    watchdog.refresh();
    options.onProgress(bytes);
  });
  try {
    await once(worker, "exit", { signal: options.signal });
  } finally {
    // Its other streams may still fail while it is being stopped.
    await worker.on("error", () => {}).terminate();
    clearTimeout(watchdog);
  }
}
