// Builds one archive that installs and runs with no network and no compiler. docs/air-gap.md describes it.

import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { cp, mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { Command, Option } from "commander";
import glob from "fast-glob";
import { createSync } from "tar";
import { InputError, messageOf } from "../src/errors.js";
import { PLATFORM } from "../src/judge/llama/build-files.js";
import { hashFile } from "../src/models/file-hash.js";
import { writeAtomically } from "../src/write-file.js";
import { chooseBundles, chooseModels } from "./air-gap/contents.js";
import { describePackage } from "./air-gap/inventory.js";
import { BACKEND_PACKAGES, stagePackage } from "./air-gap/package.js";
import { inRepository } from "./paths.js";

interface Flags {
  platform: string;
  gpu?: string;
  package?: string;
  model?: string[];
  bundle?: string[];
}

const command: Command = new Command("air-gap")
  .argument("<file>", "the archive: NAME.tar, or NAME.tar.gz, which gains little on a model")
  .addOption(new Option("--platform <name>").choices(Object.keys(BACKEND_PACKAGES)).default(PLATFORM))
  .addOption(new Option("--gpu <backend>", "on linux-x64, add a GPU's libraries").choices(["cuda", "vulkan"]))
  .option("--package <tarball>", "a release's tarball, with the platform's addon (default: pack this checkout)")
  .option("--model <id|file...>", "models that are on this machine")
  .option("--bundle <dir...>", "your bundles")
  .action(buildArchive);

async function buildArchive(file: string, { model = [], bundle = [], ...target }: Flags): Promise<void> {
  const name = /^(.+)\.(?:tar|tar\.gz|tgz)$/.exec(basename(file))?.[1];
  if (!name) throw new InputError("the archive's name must end in .tar, .tar.gz or .tgz");
  const models = await chooseModels(model);
  const bundles = await chooseBundles(bundle);

  const scratch = await mkdtemp(join(tmpdir(), "kevgate-air-gap-"));
  const root = join(scratch, "archive", name);
  try {
    await stagePackage(join(root, "kevgate"), scratch, target);
    await mkdir(join(root, "models"));
    // tar follows these links, so that gigabytes are not copied twice.
    for (const model of models) await symlink(model.path, join(root, model.inArchive));
    for (const { folder, files, inArchive } of bundles) {
      for (const path of files) await cp(join(folder, path), join(root, inArchive, path), { dereference: true });
    }
    await describePackage(root, scratch, models);
    await cp(inRepository("scripts/air-gap/install.sh"), join(root, "install.sh"));
    await writeFile(join(root, "PLATFORM"), `${target.platform}\n`);

    const hashes = new Map(models.map(({ inArchive, sha256 }) => [inArchive, sha256]));
    const paths = (await glob("**", { cwd: root, dot: true })).sort();
    const lines = paths.map(
      (path) => `${hashes.get(path) ?? hash("sha256", readFileSync(join(root, path)))}  ${path}\n`,
    );
    await writeFile(join(root, "SHA256SUMS"), lines.join(""));

    const options = { cwd: join(root, ".."), follow: true, portable: true, gzip: file.endsWith("gz") };
    await writeAtomically(resolve(file), async (path) => createSync({ ...options, file: path }, [name]));
    await writeFile(`${file}.sha256`, `${await hashFile(file)}  ${basename(file)}\n`);
    console.log(file);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

await command.parseAsync().catch((error) => command.error(messageOf(error)));
