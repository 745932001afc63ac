import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

export const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** In this process's environment, which a test may have stubbed. */
export function run(program, args, options = {}) {
  return new Promise((resolve) =>
    execFile(program, args, options, (error, stdout, stderr) =>
      resolve({ status: error ? (error.signal ?? error.code) : 0, stdout, stderr }),
    ),
  );
}

export const kevgate = (...args) => run(process.execPath, [MAIN, ...args]);
