import { join, resolve } from "node:path";
import envPaths from "env-paths";

/** The folder for models and saved states. */
export function cacheDir(): string {
  return resolve(process.env.KEVGATE_CACHE || usersCache());
}

function usersCache(): string {
  // env-paths ignores a relative one, which CI jobs set to keep a cache in their workspace.
  const base = process.platform === "linux" && process.env.XDG_CACHE_HOME;
  return base ? join(base, "kevgate") : envPaths("kevgate", { suffix: "" }).cache;
}
