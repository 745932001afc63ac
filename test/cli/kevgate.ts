import { execFile } from "node:child_process";
import { repoPath, scratchFolder } from "../gate/fixtures.js";

export const kevgate = (...args) => kevgateIn(undefined, ...args);

export function kevgateIn(cwd, ...args) {
  const env = { ...process.env, KEVGATE_CACHE: scratchFolder() };
  return new Promise((resolve) => {
    execFile(process.execPath, [repoPath("dist/cli/main.js"), ...args], { env, cwd }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}
