import { type CatalogueEntry, requireEntry } from "../catalogue.js";
import { withLock } from "../lock.js";
import { recordHash } from "../recorded-hash.js";
import { inspectModel, makeModelsDir, modelPath, setAside } from "../store.js";
import { type VerifiedBy, verifyFile } from "../verify.js";
import { type DownloadOptions, downloadVerified } from "./download.js";

export { DownloadError } from "./hub.js";

export interface PullOptions extends DownloadOptions {
  /** Hears, as sentences, why it is waiting and what it did to a file that was there. */
  onNotice?: (notice: string) => void;
}

export interface PulledModel {
  id: string;
  path: string;
  downloaded: boolean;
  verifiedBy: VerifiedBy | "hub";
  hash: string | null;
}

/** Makes sure that a model is on disk and whole. A file that is there already is checked without the network. */
export async function pullModel(model: string | CatalogueEntry, options: PullOptions = {}): Promise<PulledModel> {
  const entry = typeof model === "string" ? requireEntry(model) : model;
  const onWait = (): void => options.onNotice?.(`Waiting for another pull of ${entry.id}.`);
  await makeModelsDir();
  return withLock(modelPath(entry), () => pullAlone(entry, options), { onWait, signal: options.signal });
}

async function pullAlone(entry: CatalogueEntry, options: PullOptions): Promise<PulledModel> {
  const { id, sha256, path, status } = await inspectModel(entry);
  if (status === "ready") {
    options.onNotice?.(`Checking ${path}.`);
    const { damage, verifiedBy, hash } = await verifyFile(path, { entries: [entry], signal: options.signal });
    if (!damage) return { id, path, downloaded: false, verifiedBy, hash };
  }
  if (status !== "missing") await setAside(path, options.onNotice);
  const hash = await downloadVerified(entry, path, options);
  if (!sha256 && hash.length === 64) await recordHash(path, hash);
  return { id, path, downloaded: true, verifiedBy: sha256 ? "catalogue" : "hub", hash };
}
