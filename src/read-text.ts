import { readFile } from "node:fs/promises";
import { InputError, messageOf } from "./errors.js";

/** Reads a UTF-8 file, without its byte-order mark. Any other encoding is an error, never garbled text. */
export async function readText(path: string): Promise<string> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
  } catch (cause) {
    throw new InputError(`cannot read ${path}: ${messageOf(cause)}`, { cause });
  }
}
