import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";

const DECODERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

export const ENCODINGS = [...DECODERS.keys()].join(", ");

/** A body without its `Content-Encoding`, or undefined where that is unknown. */
export function decoded(body: Readable, encoding: string | null | undefined): Readable | undefined {
  const name = encoding?.toLowerCase() || "identity";
  if (name === "identity") return body;
  const decoder = DECODERS.get(name)?.();
  // Whoever reads the decoder gets the error.
  return decoder && pipeline(body, decoder, () => {});
}
