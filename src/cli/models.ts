import { stat } from "node:fs/promises";
import { InputError } from "../errors.js";
import { findEntry, requireEntry } from "../models/catalogue.js";
import { DEFAULT_MODEL } from "../models/default-model.js";
import { formatBytes } from "../models/disk.js";
import type { PulledModel } from "../models/hub/pull.js";
import type { ImportedModel } from "../models/import.js";
import { withProgressBar } from "../models/progress-bar.js";
import { type ListedModel, listModels, listOtherModels, locateModel, modelPath, modelsDir } from "../models/store.js";
import { type Verification, verifyFile } from "../models/verify.js";
import { printable } from "../text.js";
import { EXIT } from "./exit-status.js";
import type { ModelsFlags } from "./models-command.js";
import { printJson } from "./output.js";
import { formatTable } from "./table.js";

const say = (...lines: string[]): void => console.log(lines.map(printable).join("\n"));

export async function list({ json }: ModelsFlags): Promise<void> {
  const [models, others] = await Promise.all([listModels(), listOtherModels()]);
  if (json) return printJson({ folder: modelsDir(), default: DEFAULT_MODEL, models, others });
  const otherRows = others.map(async ({ name, path }) => {
    return [name, "", formatBytes((await stat(path)).size), "", "ready", "not in the catalogue"];
  });
  const rows = [
    ["id", "type", "size", "context", "status", ""],
    ...models.map(cellsOf),
    ...(await Promise.all(otherRows)),
  ];
  console.log(`${formatTable(rows, Infinity)}\n\nModels are kept in ${modelsDir()}`);
}

function cellsOf({ id, quantization, bytes, approximateBytes, validatedContext, status, note }: ListedModel): string[] {
  const size = bytes ? formatBytes(bytes) : `about ${formatBytes(approximateBytes ?? 0)}`;
  return [
    id,
    quantization,
    size,
    String(validatedContext),
    status,
    id === DEFAULT_MODEL ? "the default" : (note ?? ""),
  ];
}

export async function pull(ids: string[], { json }: ModelsFlags): Promise<void> {
  // A mistyped id fails before the first download, not after it.
  const entries = new Set(ids.map(requireEntry));
  const { pullModel } = await import("../models/hub/pull.js");
  const models: PulledModel[] = [];
  for (const entry of entries) {
    if (entry.note) console.error(`${entry.id} is ${entry.note}.`);
    const model = await withProgressBar(entry.id, (onProgress) =>
      pullModel(entry, { onProgress, onNotice: console.error }),
    );
    models.push(model);
    if (!json) say(`${model.id} is at ${model.path}`, describeCheck(model));
  }
  if (json) printJson({ models });
}

export async function importFiles(files: string[], { json }: ModelsFlags): Promise<void> {
  const { importModel } = await import("../models/import.js");
  const models: ImportedModel[] = [];
  for (const file of files) {
    const model = await withProgressBar("Copying", (onProgress) =>
      importModel(file, { onProgress, onNotice: console.error }),
    );
    models.push(model);
    if (!json) say(`${file} is now ${model.path}`, describeCheck(model), `Use it with: --model ${model.name}`);
  }
  if (json) printJson({ models });
}

export async function verify(names: string[], { json }: ModelsFlags): Promise<void> {
  const paths = names.length > 0 ? await Promise.all(names.map(pathOf)) : await pathsOnDisk();
  if (paths.length === 0) throw new InputError(`there is no model to verify in ${modelsDir()}`);
  const models: (Verification & { path: string })[] = [];
  for (const path of paths) {
    const model = { path, ...(await verifyFile(path)) };
    models.push(model);
    if (!json)
      say(
        model.damage ? `DAMAGED ${path}` : `ok ${path}`,
        `  ${model.damage ? `It ${model.damage}.` : describeCheck(model)}`,
      );
  }
  if (json) printJson({ models });
  if (models.some(({ damage }) => damage)) process.exitCode = EXIT.flagged;
}

/** A catalogue file of the wrong size is no model to `locateModel`, and here it is a finding. */
async function pathOf(name: string): Promise<string> {
  const entry = findEntry(name);
  return entry ? modelPath(entry) : (await locateModel(name)).path;
}

async function pathsOnDisk(): Promise<string[]> {
  const present = (await listModels()).filter(({ status }) => status !== "missing");
  return [...present, ...(await listOtherModels())].map(({ path }) => path);
}

function describeCheck({
  id,
  verifiedBy,
  hash,
}: Pick<Verification, "id" | "hash"> & Pick<PulledModel, "verifiedBy">): string {
  if (verifiedBy === "catalogue") return `Its SHA-256 is that of the catalogue's ${id}.`;
  const standing = id ? `The catalogue has no hash for ${id}` : "It is not in the catalogue";
  if (verifiedBy === "hub") return `${standing}, so it was verified against the hub's: ${hash}`;
  if (verifiedBy === "record") return `${standing}. Its SHA-256 is the one recorded beside it: ${hash}`;
  return `${standing}, so only its header and length were checked. Compare its SHA-256 with its source's: ${hash}`;
}
