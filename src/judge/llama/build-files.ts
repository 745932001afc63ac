import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { KevgateError, messageOf } from "../../errors.js";

export const NATIVE = fileURLToPath(new URL("../../../native", import.meta.url));
export const PLATFORM = `${process.platform}-${process.arch}`;

export const prebuiltFile = (platform = PLATFORM, native = NATIVE): string =>
  join(native, "prebuilds", platform, "kevgate.node");

export const buildFolder = (name = "cmake"): string => join(NATIVE, "build", name);

export const builtFile = (name?: string): string => join(buildFolder(name), "Release", "kevgate.node");

/** Where the addon may be, the preferred first. */
export function addonFiles(): string[] {
  const named = process.env.KEVGATE_ADDON;
  return named ? [resolve(named)] : [prebuiltFile(), builtFile()];
}

/** A prebuilt file can be there and not fit, as when it needs a newer C library. */
export function loadFirst(files: readonly string[]): unknown {
  const reasons: string[] = [];
  for (const file of files.filter(existsSync)) {
    try {
      return createRequire(import.meta.url)(file);
    } catch (error) {
      reasons.push(messageOf(error).replace(/\n.*/s, ""));
    }
  }
  const reason = reasons.join("; ") || `there is no ${files.join(" or ")}`;
  // Without the flag, npx in the wrong folder would fetch whatever the registry has under that name.
  const advice = process.env.KEVGATE_ADDON ? "Unset KEVGATE_ADDON" : "Build it with: npx --no-install kevgate build";
  throw new KevgateError(`cannot load the native addon (${reason}). ${advice}`);
}
