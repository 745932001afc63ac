import type { Command } from "commander";
import { DEFAULT_MODEL, requireEntry } from "../models/catalogue.js";
import { formatBytes } from "../models/disk.js";
import { withProgressBar } from "../models/progress-bar.js";
import type { PulledModel } from "../models/pull.js";
import { type ListedModel, listModels, modelsDir } from "../models/store.js";

export function addModelsCommand(program: Command): void {
  const models = program.command("models").description("list and download the judge's models");
  models
    .command("list")
    .description("show the catalogue and what is on disk")
    .option("--json", "print one JSON value")
    .action(list);
  models
    .command("pull")
    .description("download models, resuming where an earlier pull stopped, and verify them")
    .argument("[ids...]", "ids from `kevgate models list`", [DEFAULT_MODEL])
    .option("--json", "print one JSON value")
    .action(pull);
}

async function list({ json }: { json?: boolean }): Promise<void> {
  const models = await listModels();
  if (json) return console.log(JSON.stringify({ folder: modelsDir(), default: DEFAULT_MODEL, models }, null, 2));
  const rows = [["id", "type", "size", "context", "status", ""], ...models.map(cellsOf)];
  const { formatTable } = await import("./table.js");
  console.log(`${formatTable(rows, Infinity)}\n\nModels are kept in ${modelsDir()}`);
}

function cellsOf({ id, quantization, bytes, validatedContext, status, note = "" }: ListedModel): string[] {
  const size = bytes ? formatBytes(bytes) : "?";
  return [id, quantization, size, String(validatedContext), status, id === DEFAULT_MODEL ? "the default" : note];
}

async function pull(ids: string[], { json }: { json?: boolean }): Promise<void> {
  // A mistyped id fails before the first download, not after it.
  const entries = new Set(ids.map(requireEntry));
  // Imported late: its lock library installs signal handlers, which no other command should get.
  const { pullModel } = await import("../models/pull.js");
  const models: PulledModel[] = [];
  for (const entry of entries) {
    if (entry.note) console.error(`${entry.id} is ${entry.note}.`);
    const model = await withProgressBar(entry.id, (onProgress) =>
      pullModel(entry, { onProgress, onNotice: console.error }),
    );
    models.push(model);
    if (!json) console.log(`${model.id} is at ${model.path}\n${describeCheck(model)}`);
  }
  if (json) console.log(JSON.stringify({ models }, null, 2));
}

function describeCheck({ verifiedBy, hash }: PulledModel): string {
  if (verifiedBy === "catalogue") return "Its SHA-256 is the catalogue's.";
  if (verifiedBy === "hub") return `The catalogue has no hash for it, so it was verified against the hub's: ${hash}`;
  return "It was there already. The catalogue has no hash for it, so it was not checked again.";
}
