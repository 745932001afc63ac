import { constants } from "node:fs";
import { open } from "node:fs/promises";
import { fetch } from "undici";
import { proxyDispatcher } from "../../proxy.js";
import type { RemoteFile } from "./hub.js";

interface TransferOptions {
  /** How many bytes `path` has already. */
  from: number;
  onProgress: (bytes: number) => void;
  signal?: AbortSignal;
  stallMs: number;
}

/** Fetches the rest of `remote` into `path`. */
export async function transfer(remote: RemoteFile, path: string, options: TransferOptions): Promise<void> {
  const { from, onProgress, signal, stallMs } = options;
  const dispatcher = proxyDispatcher({ headersTimeout: stallMs, bodyTimeout: stallMs });
  // Each byte goes to its own place, so a second process that has taken over the lock writes the same file.
  const file = await open(path, constants.O_WRONLY | constants.O_CREAT);
  try {
    const headers = { ...remote.headers, ...(from > 0 && { range: `bytes=${from}-` }) };
    const response = await fetch(remote.url, { headers, dispatcher, signal });
    if (!response.ok) throw new Error(`${new URL(response.url).host} answered ${response.status}`);
    // A plain file server may ignore the range.
    let position = response.status === 206 ? from : 0;
    for await (const piece of response.body ?? []) {
      const { bytesWritten } = await file.writev([piece], position);
      if (bytesWritten < piece.length) throw new Error("the disk is full");
      position += bytesWritten;
      onProgress(position);
    }
    if (position < remote.bytes) throw new Error("the connection ended early");
  } finally {
    await Promise.all([file.close(), dispatcher.destroy()]);
  }
}
