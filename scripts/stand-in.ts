import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Command, Option } from "commander";
import { messageOf } from "../src/errors.js";
import { cacheDir } from "../src/models/cache-dir.js";
import { downloadVerified } from "../src/models/hub/download.js";
import { withLock } from "../src/models/lock.js";
import { type OnProgress, withProgressBar } from "../src/models/progress-bar.js";
import { type TensorType, tensorTypes } from "../src/models/tensor-types.js";
import { convertSmolLm2, SOURCE_FILES } from "./stand-in/convert.js";

export { DownloadError } from "../src/models/hub/hub.js";

const SIZES = ["360M", "135M"] as const;
export type StandInSize = (typeof SIZES)[number];

/** Raise it when the conversion changes, so that files converted earlier are not used. */
const CONVERSION_VERSION = 1;

/** The folder with SmolLM2's original files, as Python's transformers loads it. May throw a `DownloadError`. */
export async function standInSource(size: StandInSize = "360M"): Promise<string> {
  const name = `SmolLM2-${size}-Instruct`;
  const folder = join(cacheDir(), "stand-in", name);
  for (const file of SOURCE_FILES) {
    const path = join(folder, file);
    await makeOnce(path, `Downloading ${name}/${file}`, (onProgress) =>
      downloadVerified({ repo: `HuggingFaceTB/${name}`, file }, path, { onProgress }),
    );
  }
  return folder;
}

/**
 * The path of SmolLM2-Instruct as a GGUF file, downloaded and converted on first use. It exercises the judge on real
 * weights and is far too weak to judge anything. May throw a `DownloadError`.
 */
export async function standInModel({
  size = "360M",
  type = "Q8_0",
}: {
  size?: StandInSize;
  type?: TensorType;
} = {}): Promise<string> {
  const path = join(cacheDir(), "stand-in", `v${CONVERSION_VERSION}`, `SmolLM2-${size}-Instruct-${type}.gguf`);
  await makeOnce(path, `Writing ${basename(path)}`, async (onProgress) =>
    convertSmolLm2(await standInSource(size), path, { type, onProgress }),
  );
  return path;
}

async function makeOnce(
  path: string,
  label: string,
  make: (onProgress: OnProgress) => Promise<unknown>,
): Promise<void> {
  if (existsSync(path)) return;
  const onWait = (): void => console.error(`Waiting for another process to finish ${basename(path)}`);
  await withLock(path, async () => existsSync(path) || (await withProgressBar(label, make)), { onWait });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const command: Command = new Command("stand-in")
    .description("Download SmolLM2-Instruct, convert it to GGUF and print the file's path")
    .addOption(new Option("--size <size>").choices(SIZES).default("360M"))
    .addOption(new Option("--type <type>", "of the matrices").choices(Object.keys(tensorTypes)).default("Q8_0"))
    .action(async (options) => console.log(await standInModel(options)));
  await command.parseAsync().catch((error) => command.error(messageOf(error)));
}
