import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { withLock } from "../../src/models/lock.js";
import { type RandomKevOptions, writeRandomKev } from "../../src/models/random/kev.js";
import { writeAtomically } from "../../src/write-file.js";
import { sharedPath } from "../shared.js";

const inRepo = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const writerSource = readdirSync(inRepo("src/models"), { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => readFileSync(inRepo(`src/models/${name}`)));

/** A file is named after all that went into it, so none is stale. One worker writes it, as a judge refuses a file that changes. */
async function fixture(name, inputs, write): Promise<string> {
  const hash = inputs.reduce((sum, input) => sum.update(input), createHash("sha256")).digest("hex");
  const path = inRepo(`.cache/fixtures/${name}-${hash.slice(0, 16)}.gguf`);
  if (!existsSync(path)) await withLock(path, async () => existsSync(path) || write(path));
  return path;
}

/** A Kev-shaped file with random weights: tiny, F32 and about one token a byte, unless `options` say otherwise. */
export function tinyKev(options: Partial<RandomKevOptions> = {}): Promise<string> {
  const all: RandomKevOptions = { shape: "tiny", type: "F32", ...options };
  // A metadata key set to undefined is removed from the file, so it must count.
  const spelled = JSON.stringify(all, (_, value) => value ?? null);
  const vocabulary = typeof all.vocabulary === "string" ? [readFileSync(all.vocabulary)] : [];
  return fixture("random-kev", [spelled, ...vocabulary, ...writerSource], (path) => writeRandomKev(path, all));
}

/** Kev's real vocabulary as a GGUF without tensors. Only for tests that are skipped without `hasShared`. */
export function goldenVocabulary(): Promise<string> {
  const packed = readFileSync(sharedPath("kev-goldens/vocab.gguf.gz"));
  return fixture("vocabulary", [packed], (path) =>
    writeAtomically(path, (file) => writeFile(file, gunzipSync(packed))),
  );
}
