import { stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import glob from "fast-glob";
import type { GateOptions } from "../gate/options.js";

const POLL_MS = 500;
/** Logs that someone keeps in the bundle's folder would never let it come to rest. */
const IGNORED = ["**/node_modules", "**/*.{jsonl,log,out}"];

/**
 * Changes whenever the bundle or its policy does. It looks through links anew each time, because file events miss a
 * link that is pointed elsewhere, as Kubernetes does to update a ConfigMap, and every change on a network disk.
 */
export async function fingerprintOf({ bundle, policy }: GateOptions): Promise<string> {
  if (bundle === undefined) return "";
  const files = await glob("**", { cwd: bundle, absolute: true, deep: 4, ignore: IGNORED, suppressErrors: true });
  const marks = [...files.sort(), ...(policy ? [policy] : [])].map((file) =>
    stat(file).then(
      ({ ino, size, ctimeMs }) => `${file} ${ino} ${size} ${ctimeMs}`,
      () => file,
    ),
  );
  return (await Promise.all(marks)).join("\n");
}

/** Yields each new fingerprint once it has lasted a while, so that a copy in progress is not taken for a bundle. */
export async function* changesOf(options: GateOptions, known: string, signal: AbortSignal): AsyncGenerator<string> {
  for (let previous = known; await sleep(POLL_MS, true, { signal }).catch(() => false);) {
    const current = await fingerprintOf(options);
    if (current === previous && current !== known) {
      known = current;
      yield current;
    }
    previous = current;
  }
}
