const PAGE_BYTES = 16_384;
const BLANK = Buffer.alloc(PAGE_BYTES);

/** The pages of a memory that are not all zero, by offset. Of a guest's 16 MB they are about half of one. */
export type MemoryImage = ReadonlyMap<number, Buffer>;

export function imageOf(memory: ArrayBuffer): MemoryImage {
  const image = new Map<number, Buffer>();
  for (let at = 0; at < memory.byteLength; at += PAGE_BYTES) {
    const page = Buffer.from(memory, at, PAGE_BYTES);
    if (!page.equals(BLANK)) image.set(at, Buffer.from(page));
  }
  return image;
}

/** Reading costs less than writing, and leaves the pages that were never touched out of resident memory. */
export function wipe(memory: ArrayBuffer): void {
  for (let at = 0; at < memory.byteLength; at += PAGE_BYTES) {
    const page = Buffer.from(memory, at, PAGE_BYTES);
    if (!page.equals(BLANK)) page.fill(0);
  }
}

/** Into a memory that has been wiped. */
export function restore(memory: ArrayBuffer, image: MemoryImage): void {
  const bytes = new Uint8Array(memory);
  for (const [at, page] of image) bytes.set(page, at);
}
