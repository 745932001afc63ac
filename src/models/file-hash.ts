import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";

/** `hash` is a SHA-256, or the SHA-1 under which git would store the file. */
export async function hasHash(path: string, hash: string, signal?: AbortSignal): Promise<boolean> {
  const actual =
    hash.length === 64 ? createHash("sha256") : createHash("sha1").update(`blob ${(await stat(path)).size}\0`);
  for await (const piece of createReadStream(path, { highWaterMark: 4 << 20, signal })) actual.update(piece);
  return actual.digest("hex") === hash;
}
