import type { Stats } from "node:fs";
import { access, constants, mkdir, readdir, rename, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { InputError, messageOf } from "../errors.js";
import { writeFailure } from "../write-file.js";
import { cacheDir } from "./cache-dir.js";
import { type CatalogueEntry, catalogue, findEntry, unknownModel } from "./catalogue.js";

export interface LocatedModel {
  /** The catalogue id, or the file's name. */
  name: string;
  path: string;
  entry?: CatalogueEntry;
}

export interface ListedModel extends CatalogueEntry {
  path: string;
  /** `damaged` is a file of another size than the catalogue's. A download has no such name until it is verified. */
  status: "ready" | "missing" | "damaged";
}

export function modelsDir(): string {
  return join(cacheDir(), "models");
}

export async function makeModelsDir(): Promise<void> {
  try {
    await mkdir(modelsDir(), { recursive: true });
    await access(modelsDir(), constants.W_OK);
  } catch (cause) {
    throw writeFailure(`to ${modelsDir()}, for which KEVGATE_CACHE can name another place`, cause);
  }
}

export function modelPath(entry: CatalogueEntry): string {
  return join(modelsDir(), entry.file);
}

/** Finds the file for a catalogue id, a path or an imported name. It never downloads, and never falls back on another model. */
export async function locateModel(idOrPath: string): Promise<LocatedModel> {
  const looksLikePath = /[\\/]|\.gguf$/i.test(idOrPath);
  if (!findEntry(idOrPath)) {
    const path = resolve(idOrPath);
    const found = await statIfPresent(path);
    if (found?.isFile()) return { name: basename(path), path };
    if ((await listOtherModels()).some(({ name }) => name === idOrPath)) {
      return { name: idOrPath, path: join(modelsDir(), idOrPath) };
    }
    if (looksLikePath) throw new InputError(found ? `${path} is not a file` : `there is no model file at ${path}`);
  }
  const entry = findEntry(idOrPath);
  if (!entry) throw new InputError(unknownModel(idOrPath) + (await alternatives()));
  const { path, status } = await inspectModel(entry);
  if (status === "ready") return { name: entry.id, path, entry };
  const problem = status === "missing" ? `is not in ${modelsDir()}` : `is damaged (${path} has the wrong size)`;
  const remedy = `Download it with: kevgate models pull ${entry.id}\nWith no network, bring the file: kevgate models import FILE`;
  throw new InputError(`${entry.id} ${problem}. ${remedy}${await alternatives()}`);
}

async function alternatives(): Promise<string> {
  const ready = (await listModels()).filter(({ status }) => status === "ready").map(({ id }) => id);
  const names = [...ready, ...(await listOtherModels()).map(({ name }) => name)];
  return names.length > 0 ? `\nOn disk, for --model: ${names.join(", ")}` : "";
}

/** The whole catalogue, with what is on disk. */
export function listModels(): Promise<ListedModel[]> {
  return Promise.all(catalogue.map(inspectModel));
}

/** The files in the models' folder that are not in the catalogue. */
export async function listOtherModels(): Promise<LocatedModel[]> {
  const names = (await statIfPresent(modelsDir())) ? await readdir(modelsDir()) : [];
  return names
    .filter((name) => /\.gguf$/i.test(name) && !catalogue.some(({ file }) => file === name))
    .map((name) => ({ name, path: join(modelsDir(), name) }));
}

/** Someone may have put a file there on purpose, so it is kept, under a name that nothing loads. */
export async function setAside(path: string, onNotice?: (notice: string) => void): Promise<void> {
  const aside = `${path}.${Date.now()}.rejected`;
  await rename(path, aside);
  onNotice?.(`The file on disk was damaged or another one. It is now ${aside}, which you can delete.`);
}

export async function inspectModel(entry: CatalogueEntry): Promise<ListedModel> {
  const path = modelPath(entry);
  const found = await statIfPresent(path);
  if (!found) return { ...entry, path, status: "missing" };
  return {
    ...entry,
    bytes: entry.bytes ?? found.size,
    path,
    status: found.size === (entry.bytes ?? found.size) ? "ready" : "damaged",
  };
}

export async function statIfPresent(path: string): Promise<Stats | undefined> {
  try {
    return await stat(path);
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw new InputError(`cannot read ${path}: ${messageOf(cause)}`, { cause });
  }
}
