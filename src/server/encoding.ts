import { pipeline, type Readable, type Transform } from "node:stream";
import { constants, createBrotliDecompress, createUnzip, createZstdDecompress } from "node:zlib";

const DECODERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
  // HTTP allows it a window of 8 MiB. By default, a tiny body could claim 128.
  ["zstd", () => createZstdDecompress({ params: { [constants.ZSTD_d_windowLogMax]: 23 } })],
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
