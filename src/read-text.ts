import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { InputError, messageOf } from "./errors.js";
import { INPUT_LIMITS, inMebibytes } from "./limits.js";

/** Reads a UTF-8 file, without its byte-order mark and with LF for each line ending. Any other encoding is an error, never garbled text. */
export async function readText(path: string, maxBytes: number = INPUT_LIMITS.fileBytes): Promise<string> {
  try {
    // A pipe has no size to ask for, so this reads one byte past the limit.
    const bytes = await buffer(createReadStream(path, { end: maxBytes }));
    if (bytes.length > maxBytes) throw new Error(`it is larger than ${inMebibytes(maxBytes)}`);
    if (!isUtf8(bytes)) throw new Error("it is in another encoding, such as UTF-16: save it as UTF-8");
    return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
  } catch (cause) {
    throw new InputError(`cannot read ${path}: ${messageOf(cause)}`, { cause });
  }
}
