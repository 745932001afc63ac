import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { lock } from "proper-lockfile";

/**
 * Runs `work` while no other process works on `path`. A killed process's lock lapses after ten seconds. The lock only
 * saves effort (files are verified and renamed into place), so losing it, as a sleeping laptop does, is no error.
 */
export async function withLock<T>(
  path: string,
  work: () => Promise<T>,
  { onWait, signal }: { onWait?: () => void; signal?: AbortSignal } = {},
): Promise<T> {
  await mkdir(dirname(path), { recursive: true });
  for (let attempt = 0; ; attempt++) {
    const release = await lock(path, { realpath: false, onCompromised: () => {} }).catch((error) => {
      if (error.code !== "ELOCKED") throw error;
    });
    if (release) return work().finally(() => release().catch(() => {}));
    if (attempt === 0) onWait?.();
    await setTimeout(250, undefined, { signal });
  }
}
