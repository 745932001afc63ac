import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { InputError } from "../../src/errors.js";
import { requireEntry } from "../../src/models/catalogue.js";
import { importModel } from "../../src/models/import.js";
import { locateModel, modelsDir } from "../../src/models/store.js";
import { kevgate } from "./command.js";
import { tinyKev } from "./fixtures.js";
import { emptyCache, sha256 } from "./mock-hub.js";

const listed = readFileSync(await tinyKev({ type: "Q8_0" }));
const other = readFileSync(await tinyKev({ type: "BF16" }));
const entry = { ...requireEntry("kev-4b"), bytes: listed.length, sha256: sha256(listed) };
const entries = [entry, requireEntry("kev-4b-bf16")];
const flipped = (bytes) => Buffer.from(bytes).fill(bytes.at(-99) ^ 1, bytes.length - 99, bytes.length - 98);
const stored = () => (existsSync(modelsDir()) ? readdirSync(modelsDir()).sort() : []);

let drive;
beforeEach(() => {
  drive = join(emptyCache(), "usb drive");
  mkdirSync(drive);
});

function bring(name, bytes, record?) {
  writeFileSync(join(drive, name), bytes);
  if (record) writeFileSync(join(drive, `${name}.sha256`), record);
  return join(drive, name);
}

test("a catalogue file is known by its hash, whatever it is called", async () => {
  const model = await importModel(bring("download (1)", listed), { entries });
  expect(model).toMatchObject({ name: "kev-4b", verifiedBy: "catalogue", hash: entry.sha256 });
  expect(stored()).toEqual([entry.file]);
  expect(readFileSync(model.path).equals(listed)).toBe(true);
  expect(await importModel(model.path, { entries })).toEqual(model);
});

test.each([
  ["mine.GGUF", undefined, { name: "mine.gguf", id: null, verifiedBy: null }],
  ["mine", `\ufeffSHA256 (mine) = ${sha256(other).toUpperCase()}\r\n`, { name: "mine.gguf", verifiedBy: "record" }],
  ["kev-4b-bf16.gguf", undefined, { name: "kev-4b-bf16", verifiedBy: null }],
])("%s, for which the catalogue has no hash, is found by name afterwards", async (name, record, expected) => {
  const model = await importModel(bring(name, other, record), { entries });
  expect(model).toMatchObject(expected);
  expect((await locateModel(model.name)).path).toBe(model.path);
});

test.each([
  ["a cut catalogue file", entry.file, listed.subarray(0, -1), undefined, `the catalogue's kev-4b has ${entry.bytes}`],
  ["a damaged one", entry.file, flipped(listed), undefined, `the catalogue's kev-4b has ${entry.sha256}`],
  ["a damaged one under another name", "a.gguf", flipped(listed), undefined, "the catalogue's kev-4b has"],
  ["a file that differs from its record", "a.gguf", flipped(other), sha256(other), "a.gguf.sha256 says"],
  ["a record without a hash", "a.gguf", other, "Not Found", "must hold one SHA-256"],
  ["a page", "a.gguf", "<html>Sign in</html>", undefined, "is not a GGUF file"],
  ...[0, 4, 30, 3000, 12_000, 1 << 20, other.length - 1].map((length) => {
    return [`a file cut at ${length}`, "a.gguf", other.subarray(0, length), undefined, /cut short|not a GGUF file/];
  }),
])("%s is refused and leaves nothing", async (_, name, bytes, record, message) => {
  const importing = importModel(bring(name, bytes, record), { entries });
  await expect(importing).rejects.toThrow(message);
  await expect(importing).rejects.toBeInstanceOf(InputError);
  expect(stored()).toEqual([]);
});

test("a damaged model is set aside, and a whole one is never replaced", async () => {
  const { path } = await importModel(bring("a.gguf", other));
  await expect(importModel(bring("a.gguf", listed))).rejects.toThrow("another model of that name");
  expect(stored()).toEqual(["a.gguf", "a.gguf.sha256"]);
  writeFileSync(path, flipped(other));
  await importModel(bring("a.gguf", other));
  expect(readFileSync(path).equals(other)).toBe(true);
  expect(stored()).toEqual(["a.gguf", expect.stringMatching(/rejected$/), "a.gguf.sha256"]);
});

test("the commands name a file as not in the catalogue, and notice later damage", async () => {
  expect(await kevgate("models", "verify")).toMatchObject({ status: 2, stderr: expect.stringContaining("no model") });
  const imported = await kevgate("models", "import", bring("mine.gguf", other));
  expect(imported.stdout).toMatch(/not in the catalogue.*\nUse it with: --model mine.gguf/);
  expect(await kevgate("models", "verify", "mine.gguf")).toMatchObject({ status: 0 });
  writeFileSync(join(modelsDir(), "mine.gguf"), flipped(other));
  writeFileSync(join(modelsDir(), entry.file), listed);
  const { status, stdout } = await kevgate("models", "verify", "--json");
  expect([status, JSON.parse(stdout).models]).toMatchObject([
    1,
    [
      { id: "kev-4b", damage: expect.stringContaining("4483801504") },
      { id: null, damage: expect.stringContaining(sha256(other)) },
    ],
  ]);
});
