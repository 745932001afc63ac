import { createHash } from "node:crypto";
import { basename } from "node:path";
import { InputError } from "../errors.js";
import { type CatalogueEntry, catalogue } from "./catalogue.js";
import { hashFile } from "./file-hash.js";
import { ggufDamage } from "./gguf-damage.js";
import { recordedHash } from "./recorded-hash.js";
import { statIfPresent } from "./store.js";

/** Whose hash a file was checked against. `record` is a `.sha256` file beside it. With null, only its form was checked. */
export type VerifiedBy = "catalogue" | "record" | null;

export interface Verification {
  /** Of the catalogue's entry with this hash or, failing that, this file name. */
  id: string | null;
  verifiedBy: VerifiedBy;
  /** Its SHA-256, unless it was refused before it was read. */
  hash: string | null;
  /** The end of a sentence about the file. */
  damage: string | null;
}

export interface VerifyOptions {
  entries?: readonly CatalogueEntry[];
  signal?: AbortSignal;
  /** Reads the file and gives its SHA-256. */
  read?: () => Promise<string>;
}

export async function verifyFile(path: string, options: VerifyOptions = {}): Promise<Verification> {
  const { entries = catalogue, signal, read = () => hashFile(path, createHash("sha256"), signal) } = options;
  const found = await statIfPresent(path);
  if (!found?.isFile()) throw new InputError(found ? `${path} is not a file` : `there is no model file at ${path}`);
  const named = entries.find(({ file }) => file.toLowerCase() === basename(path).toLowerCase());
  const sized = entries.find(({ bytes }) => bytes === found.size);
  const damaged = (damage: string, hash: string | null = null): Verification => ({
    id: named?.id ?? null,
    verifiedBy: null,
    hash,
    damage,
  });

  if (named?.bytes && !sized)
    return damaged(`has ${found.size} bytes, and the catalogue's ${named.id} has ${named.bytes}`);
  const damage = sized ? undefined : await ggufDamage(path);
  if (damage) return damaged(damage);
  const recorded = await recordedHash(path);
  const hash = await read();
  const known = entries.find(({ sha256 }) => sha256 === hash);
  if (known) return { id: known.id, verifiedBy: "catalogue", hash, damage: null };
  // Under another name, a file of the very same size is that model too, unless its record vouches for it.
  const expected = named?.sha256 ? named : recorded ? undefined : sized;
  if (expected)
    return damaged(`has the SHA-256 ${hash}, and the catalogue's ${expected.id} has ${expected.sha256}`, hash);
  if (recorded && recorded !== hash)
    return damaged(`has the SHA-256 ${hash}, and ${path}.sha256 says ${recorded}`, hash);
  return { id: named?.id ?? null, verifiedBy: recorded ? "record" : null, hash, damage: null };
}
