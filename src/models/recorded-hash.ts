// A model's SHA-256 lies beside it, as `sha256sum` writes and checks it.

import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { InputError } from "../errors.js";
import { readText } from "../read-text.js";
import { writeAtomically } from "../write-file.js";

export function recordHash(path: string, sha256: string): Promise<void> {
  return writeAtomically(`${path}.sha256`, (temporary) => writeFile(temporary, `${sha256}  ${basename(path)}\n`));
}

export async function recordedHash(path: string): Promise<string | undefined> {
  const record = `${path}.sha256`;
  if (!existsSync(record)) return undefined;
  const hashes = (await readText(record)).match(/\b[0-9a-f]{64}\b/gi) ?? [];
  if (hashes.length !== 1) throw new InputError(`${record} must hold one SHA-256, and holds ${hashes.length}`);
  return hashes[0]?.toLowerCase();
}
