import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";

const GZIP_FIRST_BYTE = 0x1f;

/** Reads at least `bytes` ahead, and gives them along with the whole stream. A failure waits for its turn. */
export async function peek(chunks: AsyncIterable<Buffer>, bytes: number): Promise<[Buffer, AsyncIterable<Buffer>]> {
  const iterator = chunks[Symbol.asyncIterator]();
  const head: Buffer[] = [];
  let next = iterator.next();
  for (let size = 0; size < bytes; next = iterator.next()) {
    const chunk: Buffer | undefined = (await next.catch(() => undefined))?.value;
    if (!chunk) break;
    head.push(chunk);
    size += chunk.length;
  }
  next.catch(() => {});
  async function* whole(): AsyncGenerator<Buffer> {
    try {
      yield* head;
      for (let step = await next; !step.done; step = await iterator.next()) yield step.value;
    } finally {
      await iterator.return?.();
    }
  }
  return [Buffer.concat(head), whole()];
}

/** Of a file, gzipped or not. */
export async function* bytesOf(path: string): AsyncGenerator<Buffer> {
  const [head, chunks] = await peek(createReadStream(path), 1);
  // A failure of either stream surfaces in the iteration.
  yield* head[0] === GZIP_FIRST_BYTE ? pipeline(chunks, createGunzip(), () => {}) : chunks;
}
