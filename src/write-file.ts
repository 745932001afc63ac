import { randomUUID } from "node:crypto";
import { chmod, lstat, mkdir, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { InputError, KevgateError, messageOf } from "./errors.js";

/** A full disk is no mistake of the caller's, and any other path that cannot be written is. */
export function writeFailure(what: string, cause: unknown): KevgateError {
  const Kind = ["ENOSPC", "EDQUOT"].includes(Object(cause).code) ? KevgateError : InputError;
  return new Kind(`cannot write ${what}: ${messageOf(cause)}`, { cause });
}

/** Where a new file for `path` goes, links followed. Its folder is there afterwards. */
export async function placeFor(path: string): Promise<string> {
  const found = await stat(path).catch(() => undefined);
  if (found && !found.isFile()) throw new Error(found.isDirectory() ? "it is a folder" : "it is not a regular file");
  if (!found && (await lstat(path).catch(() => undefined))) throw new Error("it is a link that leads to no file");
  await mkdir(dirname(path), { recursive: true });
  return found ? realpath(path) : path;
}

/** `path` appears whole or not at all, whoever else is writing it. */
export async function writeAtomically(path: string, write: (temporary: string) => Promise<void>): Promise<void> {
  const place = await placeFor(path);
  const temporary = `${place}.${randomUUID()}.tmp`;
  try {
    await write(temporary);
    await rename(temporary, place);
  } finally {
    await rm(temporary, { force: true });
  }
}

/** For a result that the user has asked for. Without a `mode`, a file that was there hands on its permissions. */
export function writeResult(path: string, text: string | string[], options?: { mode: number }): Promise<void> {
  return writeAtomically(path, async (temporary) => {
    await writeFile(temporary, text, options);
    const earlier = options ? undefined : await stat(path).catch(() => undefined);
    if (earlier) await chmod(temporary, earlier.mode);
  }).catch((cause) => {
    throw writeFailure(path, cause);
  });
}
