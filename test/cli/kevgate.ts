import { execFile } from "node:child_process";
import { repoPath, scratchFolder } from "../gate/fixtures.js";

export function kevgate(...args) {
  const env = { ...process.env, KEVGATE_CACHE: scratchFolder() };
  return new Promise((resolve) => {
    execFile(process.execPath, [repoPath("dist/cli/main.js"), ...args], { env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}
