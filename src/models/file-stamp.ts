import { realpath, stat } from "node:fs/promises";
import { KevgateError } from "../errors.js";

/** Changes whenever the file is written or replaced, and costs nothing next to hashing gigabytes. */
export async function stampOf(path: string): Promise<string> {
  const { size, mtimeNs, ctimeNs } = await stat(path, { bigint: true });
  return [await realpath(path), size, mtimeNs, ctimeNs].join(" ");
}

/** Two reads of a file, such as its weights and its hash, belong together only if this passes after the later one. */
export async function requireUnchanged(path: string, stamp: string): Promise<void> {
  if (stamp !== (await stampOf(path).catch(() => undefined)))
    throw new KevgateError(`${path} has changed since it was opened. Start again once it is in place`);
}
