#!/usr/bin/env node
// Plain JavaScript, because an install from git with scripts switched off has the source only.
import "./require-node.js";
import { existsSync } from "node:fs";

const main = new URL("../dist/cli/main.js", import.meta.url);

async function start() {
  if (!existsSync(main)) {
    if (process.argv[2] !== "build") {
      throw new Error("this copy has not been compiled. Build it with: npx --no-install kevgate build");
    }
    (await import("./compile-source.js")).compileSource();
  }
  await import(main);
}

start().catch((error) => {
  console.error(`kevgate: ${error.message}`);
  // Node's own status for a crash is 1, which here would mean "flagged".
  process.exitCode = 3;
});
