import { resolve } from "node:path";
import envPaths from "env-paths";

/** The folder for models and saved states. */
export function cacheDir(): string {
  return resolve(process.env.KEVGATE_CACHE || envPaths("kevgate", { suffix: "" }).cache);
}
