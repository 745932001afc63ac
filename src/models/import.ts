import { createHash, randomUUID } from "node:crypto";
import { createReadStream, createWriteStream, existsSync, rmSync } from "node:fs";
import { rename, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { onExit } from "signal-exit";
import { InputError } from "../errors.js";
import { type CatalogueEntry, catalogue } from "./catalogue.js";
import { requireFreeSpace } from "./disk.js";
import { withLock } from "./lock.js";
import type { OnProgress } from "./progress-bar.js";
import { recordHash } from "./recorded-hash.js";
import { makeModelsDir, modelsDir, setAside } from "./store.js";
import { type Verification, verifyFile } from "./verify.js";

export interface ImportOptions {
  entries?: readonly CatalogueEntry[];
  onProgress?: OnProgress;
  onNotice?: (notice: string) => void;
}

export interface ImportedModel extends Omit<Verification, "damage"> {
  /** What `--model` takes. */
  name: string;
  path: string;
}

/** Copies a file into the models' folder. It is hashed as it is copied, so a slow drive is read once. */
export async function importModel(source: string, options: ImportOptions = {}): Promise<ImportedModel> {
  const { entries = catalogue, onProgress, onNotice } = options;
  const temporary = join(modelsDir(), `import-${randomUUID()}.tmp`);
  const discard = (): void => rmSync(temporary, { force: true });
  const stopWatching = onExit(discard);
  try {
    const read = (): Promise<string> => copyAndHash(source, temporary, onProgress);
    const { damage, ...verified } = await verifyFile(source, { entries, read });
    if (damage) throw new InputError(`${source} ${damage}. Nothing was imported`);
    const file = entries.find(({ id }) => id === verified.id)?.file ?? basename(source).replace(/(\.gguf)?$/i, ".gguf");
    const path = join(modelsDir(), file);
    await withLock(path, async () => {
      const there = existsSync(path) ? await verifyFile(path, { entries }) : undefined;
      const isThere = there?.hash === verified.hash;
      if (there && !isThere) {
        if (!there.damage)
          throw new InputError(`${path} is another model of that name. Rename ${source}, or delete that one`);
        await setAside(path, onNotice);
      }
      if (verified.verifiedBy !== "catalogue") await recordHash(path, verified.hash as string);
      if (!isThere) await rename(temporary, path);
    });
    return { name: verified.id ?? file, path, ...verified };
  } finally {
    discard();
    stopWatching();
  }
}

async function copyAndHash(source: string, target: string, onProgress?: OnProgress): Promise<string> {
  const { size } = await stat(source);
  await makeModelsDir();
  await requireFreeSpace(target, size);
  const hash = createHash("sha256");
  const input = createReadStream(source, { highWaterMark: 4 << 20 }).on("data", (piece) => {
    hash.update(piece);
    onProgress?.(input.bytesRead, size);
  });
  await pipeline(input, createWriteStream(target, { flush: true }));
  return hash.digest("hex");
}
