import { deflateRawSync, inflateRawSync } from "node:zlib";

/** A JSON value that has to wait for the end of its file, kept in a small part of the memory. */
export class Packed<T> {
  // Text, since a Buffer would keep the whole of zlib's output block alive.
  readonly #bytes: string;

  constructor(value: T) {
    this.#bytes = deflateRawSync(JSON.stringify(value), { level: 1 }).toString("latin1");
  }

  unpack(): T {
    return JSON.parse(inflateRawSync(Buffer.from(this.#bytes, "latin1")).toString());
  }
}
