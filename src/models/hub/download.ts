import { rename, rm } from "node:fs/promises";
import { networkFault } from "../../proxy.js";
import { requireFreeSpace } from "../disk.js";
import { hasHash } from "../file-hash.js";
import type { OnProgress } from "../progress-bar.js";
import { statIfPresent } from "../store.js";
import { DownloadError, findOnHub, type HubFile, type RemoteFile } from "./hub.js";
import { transfer } from "./transfer.js";

export interface DownloadOptions {
  onProgress?: OnProgress;
  signal?: AbortSignal;
  /** How long a silent connection is waited for. */
  stallMs?: number;
}

/**
 * Downloads a file, or what an earlier attempt left to do. It gets the name `path` only once it has the hash `sha256`
 * or, without one, the hub's. Returns that hash. The caller holds the lock on `path`.
 */
export async function downloadVerified(
  source: HubFile & { sha256?: string },
  path: string,
  options: DownloadOptions = {},
): Promise<string> {
  const remote = await findOnHub(source, options.signal);
  const hash = source.sha256 ?? remote.hash;
  if (!hash) throw new DownloadError(`the hub gives no hash for ${source.file}, so a download could not be verified`);
  if (remote.hash?.length === hash.length && remote.hash !== hash) {
    throw new DownloadError(
      `the hub's ${source.file} has the SHA-256 ${remote.hash}, and the catalogue expects ${hash}`,
    );
  }

  // Named after its content, so that a file which has changed on the hub is never resumed.
  const partial = `${path}.${hash.slice(0, 12)}.part`;
  await requireFreeSpace(path, remote.bytes - (await sizeOf(partial)));
  await transferWhileItAdvances(source, remote, partial, options);

  if (!(await hasHash(partial, hash, options.signal))) {
    await rm(partial);
    throw new DownloadError(`the download of ${source.file} does not have the hash ${hash}, and was deleted`);
  }
  await rename(partial, path);
  return hash;
}

/** A signed address can expire during a long download, so each further attempt asks the hub for a new one. */
async function transferWhileItAdvances(
  source: HubFile,
  first: RemoteFile,
  path: string,
  { onProgress, signal, stallMs = 30_000 }: DownloadOptions,
): Promise<void> {
  const advance = (bytes: number): void => onProgress?.(bytes, first.bytes);
  for (let remote = first; ; remote = await findOnHub(source, signal)) {
    const from = await sizeOf(path);
    if (remote.bytes > 0 && from >= remote.bytes) return;
    try {
      return await transfer(remote, path, { from, onProgress: advance, signal, stallMs });
    } catch (cause) {
      signal?.throwIfAborted();
      if ((await sizeOf(path)) > from) continue;
      throw new DownloadError(
        `the download of ${source.file} stopped: ${networkFault(cause)}. Run it again to resume.`,
      );
    }
  }
}

async function sizeOf(path: string): Promise<number> {
  return (await statIfPresent(path))?.size ?? 0;
}
