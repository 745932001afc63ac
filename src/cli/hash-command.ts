import type { Command } from "commander";
import { printResult } from "./output.js";

export function addHashCommand(program: Command): void {
  program
    .command("hash")
    .description("load a bundle and print its hash, for --bundle-sha256")
    .argument("<dir>", "the bundle's folder")
    .option("--json", "print one JSON value")
    .action(async (bundle: string, flags: { json?: boolean }) => {
      const { withGate } = await import("./open-gate.js");
      const sha256 = await withGate({ bundle, judge: false }, async (gate) => gate.bundle?.hash as string);
      printResult(flags, { sha256 }, () => sha256);
    });
}
