import { basename, dirname } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { createModelDownloader } from "node-llama-cpp";
import type { RemoteFile } from "./hub.js";

const { remote, path } = workerData as { remote: RemoteFile; path: string };

const downloader = await createModelDownloader({
  modelUri: remote.url,
  headers: remote.headers,
  // Left to itself, it looks for a token on disk and sends it to wherever the hub redirects.
  // @ts-expect-error Null turns that off, and its types omit null.
  tokens: { huggingFace: null },
  dirPath: dirname(path),
  fileName: basename(path),
  onProgress: ({ downloadedSize }) => parentPort?.postMessage(downloadedSize),
});
await downloader.download();
// It leaves its first connection open. This ends the thread only.
process.exit();
