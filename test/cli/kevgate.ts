import { execFile } from "node:child_process";
import { repoPath } from "../gate/fixtures.js";
import { scratchCache } from "../scratch-cache.js";

export const kevgate = (...args) => kevgateIn(undefined, ...args);

export function kevgateIn(cwd, ...args) {
  const env = { ...process.env, KEVGATE_CACHE: scratchCache() };
  return new Promise((resolve) => {
    execFile(process.execPath, [repoPath("dist/cli/main.js"), ...args], { env, cwd }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}
