import { createHash, type Hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";

export async function hashFile(path: string, hash: Hash = createHash("sha256"), signal?: AbortSignal): Promise<string> {
  for await (const piece of createReadStream(path, { highWaterMark: 4 << 20, signal })) hash.update(piece);
  return hash.digest("hex");
}

/** `hash` is a SHA-256, or the SHA-1 under which git would store the file. */
export async function hasHash(path: string, hash: string, signal?: AbortSignal): Promise<boolean> {
  const gitHash = hash.length === 64 ? undefined : createHash("sha1").update(`blob ${(await stat(path)).size}\0`);
  return (await hashFile(path, gitHash, signal)) === hash;
}
