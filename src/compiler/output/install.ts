import { randomUUID } from "node:crypto";
import { renameSync, rmSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { onExit } from "signal-exit";

/** Texts by path within the bundle. */
export type Files = ReadonlyMap<string, string>;

export async function writeFiles(folder: string, files: Files, suffix = ""): Promise<void> {
  for (const [file, text] of files) {
    await mkdir(dirname(join(folder, file)), { recursive: true });
    await writeFile(join(folder, file + suffix), text);
  }
}

/**
 * Writes every file beside its place, and then renames them all in one go, which neither a full disk nor Ctrl-C can cut
 * short. The folder itself stays, since it may hold other things or be a repository.
 */
export async function install(folder: string, files: Files, obsolete: readonly string[]): Promise<void> {
  const suffix = `.${randomUUID()}.tmp`;
  const tidy = (): void => {
    for (const file of files.keys()) rmSync(join(folder, file + suffix), { force: true });
  };
  const unhook = onExit(tidy);
  try {
    await writeFiles(folder, files, suffix);
    for (const file of files.keys()) renameSync(join(folder, file + suffix), join(folder, file));
    for (const file of obsolete) rmSync(join(folder, file), { force: true });
  } finally {
    tidy();
    unhook();
  }
}
