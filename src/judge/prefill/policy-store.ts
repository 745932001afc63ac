import { createHash } from "node:crypto";
import { readdir, readFile, rm, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { writeAtomically } from "../../write-file.js";
import type { SavedPrefix } from "./prefix-cache.js";

// A file is a SHA-256 of its name and the rest, the length of the cells, the cells, and the recurrent state.
const FORMAT_VERSION = 1;
const DIGEST_BYTES = 32;
const HEADER_BYTES = DIGEST_BYTES + 8;
const HASH_STEP_BYTES = 2 ** 20;
/** Anything shorter is read about as fast as it is loaded. */
const MIN_TOKENS = 128;
const FOLDER_BUDGET_BYTES = 2 * 2 ** 30;

/** The model's state after a policy, on disk. It is only a cache: a file that is missing or damaged costs one read. */
export class PolicyStore {
  private writing: Promise<unknown> = Promise.resolve();

  /** `reader` identifies all that the state depends on besides its tokens. */
  constructor(
    private readonly folder: string,
    private readonly reader: string,
  ) {}

  async load(tokens: Int32Array): Promise<SavedPrefix | undefined> {
    const name = this.nameOf(tokens);
    const file = await readFile(join(this.folder, name)).catch(() => undefined);
    if (!file || !(await digestOf(name, [file.subarray(DIGEST_BYTES)])).equals(file.subarray(0, DIGEST_BYTES))) return;
    await utimes(join(this.folder, name), new Date(), new Date()).catch(() => {});
    const cellsEnd = HEADER_BYTES + Number(file.readBigUInt64LE(DIGEST_BYTES));
    return { cells: file.subarray(HEADER_BYTES, cellsEnd), recurrent: file.subarray(cellsEnd) };
  }

  /** Resolves once the state is copied. The writing goes on behind, and a full or read-only disk fails no check. */
  async save(tokens: Int32Array, copyState: () => Promise<SavedPrefix>): Promise<void> {
    if (tokens.length < MIN_TOKENS) return;
    const name = this.nameOf(tokens);
    const saved = await copyState();
    this.writing = this.writing.then(() => this.write(name, saved)).catch(() => {});
  }

  async flush(): Promise<void> {
    await this.writing;
  }

  private nameOf(tokens: Int32Array): string {
    return `${createHash("sha256").update(`${FORMAT_VERSION} ${this.reader}\n`).update(tokens).digest("hex")}.state`;
  }

  private async write(name: string, { cells, recurrent }: SavedPrefix): Promise<void> {
    const length = Buffer.alloc(8);
    length.writeBigUInt64LE(BigInt(cells.length));
    const body = [length, cells, recurrent];
    const digest = await digestOf(name, body);
    await writeAtomically(join(this.folder, name), (path) => writeFile(path, [digest, ...body], { mode: 0o600 }));
    await this.removeOldest();
  }

  private async removeOldest(): Promise<void> {
    const paths = (await readdir(this.folder))
      .filter((name) => name.includes(".state"))
      .map((name) => join(this.folder, name));
    const files = await Promise.all(paths.map(async (path) => ({ path, ...(await stat(path)) })));
    let total = 0;
    for (const { path, size } of files.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
      total += size;
      if (total > FOLDER_BUDGET_BYTES) await rm(path, { force: true });
    }
  }
}

/** In steps, because hashing 100 MB at once would hold up the event loop. */
async function digestOf(name: string, parts: readonly Buffer[]): Promise<Buffer> {
  const hash = createHash("sha256").update(name);
  for (const part of parts) {
    for (let at = 0; at < part.length; at += HASH_STEP_BYTES) {
      hash.update(part.subarray(at, at + HASH_STEP_BYTES));
      await setImmediate();
    }
  }
  return hash.digest();
}
