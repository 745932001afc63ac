import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { z } from "zod";
import { InputError } from "../errors.js";

const entrySchema = z.strictObject({
  id: z.string(),
  quantization: z.string(),
  repo: z.string(),
  file: z.string(),
  /** The commit that `bytes` and `sha256` describe. Without one, the file comes from the main branch. */
  revision: z.hash("sha1").optional(),
  bytes: z.int().positive().optional(),
  sha256: z.hash("sha256").optional(),
  /** For an entry without `bytes`. */
  approximateBytes: z.int().positive().optional(),
  /** The longest state, in tokens, on which the model's authors validated it. */
  validatedContext: z.int().positive(),
  /** Converted by a third party. */
  community: z.boolean().optional(),
  note: z.string().optional(),
});

export type CatalogueEntry = z.infer<typeof entrySchema>;

export const catalogue: readonly CatalogueEntry[] = z
  .object({ version: z.literal(1), models: z.array(entrySchema) })
  .parse(JSON.parse(readFileSync(new URL("../../models/catalogue.json", import.meta.url), "utf8"))).models;

/** Ids are matched in any case, and with their quantization spelled out: `Kev-4B-Q8_0` is `kev-4b`. */
export function findEntry(id: string): CatalogueEntry | undefined {
  const wanted = id.toLowerCase();
  return catalogue.find((entry) => entry.id === wanted || `${entry.id}-${entry.quantization.toLowerCase()}` === wanted);
}

export function requireEntry(id: string): CatalogueEntry {
  const entry = findEntry(id);
  if (entry) return entry;
  throw new InputError(unknownModel(id));
}

export const unknownModel = (id: string): string =>
  `unknown model "${id}": the catalogue has ${catalogue.map((known) => known.id).join(", ")}`;

/** For a Kev file, wherever it lies. One under another name gets the length that holds for all. */
export function validatedContextOf(path: string): number {
  const entry = catalogue.find(({ file }) => file === basename(path));
  return entry?.validatedContext ?? Math.min(...catalogue.map(({ validatedContext }) => validatedContext));
}
