import type { Command } from "commander";
import { DEFAULT_MODEL } from "../models/default-model.js";

export interface ModelsFlags {
  json?: boolean;
}

export function addModelsCommand(program: Command): void {
  const models = program.command("models").description("list, download, import and verify the judge's models");
  const add = (name: string, description: string): Command =>
    models.command(name).description(description).option("--json", "print one JSON value");
  const code = () => import("./models.js");

  add("list", "show the catalogue and what is on disk").action(async (flags) => (await code()).list(flags));
  add("pull", "download models, resuming where an earlier pull stopped, and verify them")
    .argument("[ids...]", "ids from `kevgate models list`", [DEFAULT_MODEL])
    .action(async (ids, flags) => (await code()).pull(ids, flags));
  add("import", "verify GGUF files and copy them into the cache folder, with no network")
    .argument("<files...>", "each is checked against the catalogue, or against a FILE.sha256 beside it")
    .action(async (files, flags) => (await code()).importFiles(files, flags));
  add("verify", "check models against their hashes, with no network; status 1 if one is damaged")
    .argument("[models...]", "ids or files (default: all in the cache folder)")
    .action(async (names, flags) => (await code()).verify(names, flags));
}
