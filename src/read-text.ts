import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { InputError, messageOf } from "./errors.js";
import { INPUT_LIMITS, inMebibytes } from "./limits.js";

/** Reads a UTF-8 file, without its byte-order mark. Any other encoding is an error, never garbled text. */
export async function readText(path: string, maxBytes: number = INPUT_LIMITS.fileBytes): Promise<string> {
  try {
    // A pipe has no size to ask for, so this reads one byte past the limit.
    const bytes = await buffer(createReadStream(path, { end: maxBytes }));
    if (bytes.length > maxBytes) throw new Error(`it is larger than ${inMebibytes(maxBytes)}`);
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new InputError(`cannot read ${path}: ${messageOf(cause)}`, { cause });
  }
}
