import type { Command } from "commander";
import { listModels } from "../models/store.js";

export function addModelsCommand(program: Command): void {
  const models = program.command("models").description("list and download judge models");
  models
    .command("list")
    .description("show the catalogue and what is on disk")
    .option("--json", "print one JSON value")
    .action(async ({ json }: { json?: boolean }) => {
      const listed = await listModels();
      console.log(
        json ? JSON.stringify(listed, null, 2) : listed.map(({ id, status }) => `${id}\t${status}`).join("\n"),
      );
    });
}
