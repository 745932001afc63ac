import { deflateRawSync, inflateRawSync } from "node:zlib";

/** A JSON value that has to wait for the end of its file, kept in a small part of the memory. */
export class Packed<T> {
  readonly #bytes: Uint8Array;

  constructor(value: T) {
    // A copy, since zlib's result keeps its whole output block alive.
    this.#bytes = new Uint8Array(deflateRawSync(JSON.stringify(value), { level: 1 }));
  }

  unpack(): T {
    return JSON.parse(inflateRawSync(this.#bytes).toString());
  }
}
