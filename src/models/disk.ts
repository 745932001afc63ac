import { statfs } from "node:fs/promises";
import { dirname } from "node:path";
import { KevgateError } from "../errors.js";

export function formatBytes(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

export async function requireFreeSpace(path: string, bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(dirname(path));
  if (bavail * bsize >= bytes) return;
  throw new KevgateError(`${path} needs ${formatBytes(bytes)}, and its disk has ${formatBytes(bavail * bsize)} free`);
}
