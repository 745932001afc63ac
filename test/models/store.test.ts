import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { InputError } from "../../src/errors.js";
import { catalogue, findEntry, requireEntry } from "../../src/models/catalogue.js";
import { DEFAULT_MODEL } from "../../src/models/default-model.js";
import { hasHash } from "../../src/models/file-hash.js";
import { listModels, locateModel, modelsDir } from "../../src/models/store.js";
import { emptyCache } from "./mock-hub.js";

test("each entry has its own id and file, and a hash only with the revision and size it describes", () => {
  expect(catalogue.map(({ id }) => findEntry(id))).toEqual(catalogue);
  expect(new Set(catalogue.map(({ file }) => file)).size).toBe(catalogue.length);
  for (const { sha256, revision, bytes } of catalogue) expect([!!revision, !!bytes]).toEqual([!!sha256, !!sha256]);
  expect(findEntry("Kev-4B-Q8_0")).toMatchObject({ id: DEFAULT_MODEL, file: "Kev-4B-Q8_0.gguf" });
});

test("a catalogue model is found only at its full size", async () => {
  const path = join(emptyCache(), "models", "Kev-0.8B-Q8_0.gguf");
  const entry = requireEntry("kev-0.8b");
  await expect(locateModel(entry.id)).rejects.toThrow(/is not in .*: kevgate models pull kev-0.8b$/m);
  mkdirSync(modelsDir());
  writeFileSync(path, "GGUF");
  await expect(locateModel(entry.id)).rejects.toThrow(/is damaged .*: kevgate models pull kev-0.8b$/m);
  expect((await listModels()).map(({ status }) => status).slice(0, 2)).toEqual(["damaged", "missing"]);
  truncateSync(path, entry.bytes);
  expect(await locateModel("Kev-0.8B")).toEqual({ name: entry.id, path, entry });
  for (const absent of ["kev-4b", "mine"])
    await expect(locateModel(absent)).rejects.toThrow("On disk, for --model: kev-0.8b");
});

test("a path is found under its file's name", async () => {
  const path = join(emptyCache(), "my model");
  writeFileSync(path, "GGUF");
  expect(await locateModel(path)).toEqual({ name: "my model", path });
});

test.each([
  ["kev-5b", /unknown model "kev-5b": the catalogue has kev-0.8b, /],
  ["absent.gguf", /no model file at .*absent.gguf/],
  ["./src", /src is not a file/],
  ["package.json/model.gguf", /cannot read .*model.gguf|no model file/],
])("%s is bad input", async (model, message) => {
  const error = await locateModel(model).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test("a small file's hash is git's", async () => {
  const path = join(emptyCache(), "hello");
  writeFileSync(path, "hello\n");
  // echo hello | git hash-object --stdin
  expect(await hasHash(path, "ce013625030ba8dba906f756967f9e9ca394464a")).toBe(true);
  expect(await hasHash(path, "0".repeat(40))).toBe(false);
});
