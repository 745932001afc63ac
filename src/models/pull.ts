import { rename } from "node:fs/promises";
import { type CatalogueEntry, requireEntry } from "./catalogue.js";
import { type DownloadOptions, downloadVerified } from "./download.js";
import { hasHash } from "./file-hash.js";
import { withLock } from "./lock.js";
import { inspectModel, modelPath } from "./store.js";

export { DownloadError } from "./hub.js";

export interface PullOptions extends DownloadOptions {
  /** Hears, as sentences, why it is waiting and what it did to a file that was there. */
  onNotice?: (notice: string) => void;
}

export interface PulledModel {
  id: string;
  path: string;
  downloaded: boolean;
  /** Whose hash the file was checked against just now. Null: it was on disk, and the catalogue has none for it. */
  verifiedBy: "catalogue" | "hub" | null;
  hash: string | null;
}

/** Makes sure that a model is on disk and whole. A file that is there already is checked without the network. */
export async function pullModel(model: string | CatalogueEntry, options: PullOptions = {}): Promise<PulledModel> {
  const entry = typeof model === "string" ? requireEntry(model) : model;
  const onWait = (): void => options.onNotice?.(`Waiting for another pull of ${entry.id}.`);
  return withLock(modelPath(entry), () => pullAlone(entry, options), { onWait, signal: options.signal });
}

async function pullAlone(entry: CatalogueEntry, options: PullOptions): Promise<PulledModel> {
  const { id, sha256, path, status } = await inspectModel(entry);
  if (status === "ready") {
    if (!sha256) return { id, path, downloaded: false, verifiedBy: null, hash: null };
    options.onNotice?.(`Checking ${path}.`);
    const whole = await hasHash(path, sha256, options.signal);
    if (whole) return { id, path, downloaded: false, verifiedBy: "catalogue", hash: sha256 };
  }
  if (status !== "missing") {
    // Someone may have put it there on purpose, so it is kept, under a name that nothing loads.
    const aside = `${path}.${Date.now()}.rejected`;
    await rename(path, aside);
    options.onNotice?.(`The file on disk is not the catalogue's ${id}. It is now ${aside}, which you can delete.`);
  }
  const hash = await downloadVerified(entry, path, options);
  return { id, path, downloaded: true, verifiedBy: sha256 ? "catalogue" : "hub", hash };
}
