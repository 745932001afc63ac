// Times each command and library call on a small and a large input: tsx scripts/bench-calls.ts [imports|library|commands]...
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { figure } from "../src/evaluation/bench/table.js";
import { timeCommands, timeImports } from "./bench-calls/commands.js";
import { SIZES, writeInputs } from "./bench-calls/inputs.js";
import { timeLibrary } from "./bench-calls/library.js";
import type { Times } from "./bench-calls/timing.js";

const wanted = (part: string): boolean => process.argv.length === 2 || process.argv.includes(part);

function print(heading: string, columns: readonly Times[]): void {
  console.log(`\n${heading}, in milliseconds`);
  for (const name of columns[0]?.keys() ?? [])
    console.log(`| ${name} | ${columns.map((times) => figure(times.get(name) as number)).join(" | ")} |`);
}

const folder = mkdtempSync(join(tmpdir(), "kevgate-calls-"));
process.env.KEVGATE_CACHE = join(folder, "cache");
try {
  if (wanted("imports")) {
    const times: Times = new Map();
    await timeImports(times);
    print("imports", [times]);
  }
  for (const [part, timeAll] of Object.entries({ library: timeLibrary, commands: timeCommands })) {
    if (!wanted(part)) continue;
    const columns: Times[] = [];
    for (const [name, size] of Object.entries(SIZES)) {
      const times: Times = new Map();
      await timeAll(await writeInputs(join(folder, part, name), size), times);
      columns.push(times);
    }
    print(`${part}, small and large`, columns);
  }
} finally {
  rmSync(folder, { recursive: true });
}
