import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import glob from "fast-glob";
import { MANIFEST } from "../../src/bundle/manifest.js";
import { InputError } from "../../src/errors.js";
import { type CatalogueEntry, findEntry } from "../../src/models/catalogue.js";
import { locateModel } from "../../src/models/store.js";
import { verifyFile } from "../../src/models/verify.js";

export interface ChosenModel {
  path: string;
  inArchive: string;
  sha256: string;
  entry?: CatalogueEntry;
}

export interface ChosenBundle {
  folder: string;
  inArchive: string;
  files: string[];
}

/** A damaged model is found here, and not after it has been carried to the site. */
export async function chooseModels(names: readonly string[]): Promise<ChosenModel[]> {
  const models: ChosenModel[] = [];
  for (const name of names) {
    const { path } = await locateModel(name);
    const { id, hash, damage } = await verifyFile(path);
    if (damage || !hash) throw new InputError(`${path} ${damage}`);
    models.push({ path, inArchive: `models/${basename(path)}`, sha256: hash, entry: id ? findEntry(id) : undefined });
  }
  return distinct(models);
}

export async function chooseBundles(paths: readonly string[]): Promise<ChosenBundle[]> {
  const bundles = paths.map(async (path) => {
    const folder = resolve(path);
    if (!existsSync(join(folder, MANIFEST))) throw new InputError(`${path} is no bundle: it has no ${MANIFEST}`);
    // Prompts hold recorded data, and hidden files may be keys or a git history.
    const files = await glob("**", { cwd: folder, ignore: ["**/*.prompt.md"] });
    return { folder, inArchive: `bundles/${basename(folder)}`, files };
  });
  return distinct(await Promise.all(bundles));
}

function distinct<Item extends { inArchive: string }>(items: Item[]): Item[] {
  const names = items.map(({ inArchive }) => inArchive);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new InputError(`two of them would be ${twice} in the archive. Rename one`);
  return items;
}
