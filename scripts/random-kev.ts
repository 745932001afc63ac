import { basename } from "node:path";
import { Command, Option } from "commander";
import { InputError, messageOf } from "../src/errors.js";
import { withProgressBar } from "../src/models/progress-bar.js";
import { kevShapes, writeRandomKev } from "../src/models/random/kev.js";
import { tensorTypes } from "../src/models/tensor-types.js";
import { readText } from "../src/read-text.js";

const command: Command = new Command("random-kev")
  .description("Write a GGUF file with Kev's layout and random weights. Its answers mean nothing.")
  .argument("<file>", "where to write it")
  .addOption(new Option("--shape <name>").choices(Object.keys(kevShapes)).default("tiny"))
  .addOption(new Option("--type <type>", "of the matrices").choices(Object.keys(tensorTypes)).default("Q8_0"))
  .option("--seed <integer>", "the same seed gives the same file", parseSeed, 0)
  .option("--vocabulary <gguf>", "copy this file's tokenizer")
  .addOption(new Option("--corpus <text file>", "make each of its words a token").conflicts("vocabulary"))
  .action(async (file: string, { corpus, vocabulary, shape, type, seed }) => {
    const words = corpus ? { corpus: await readText(corpus) } : vocabulary;
    await withProgressBar(basename(file), (onProgress) =>
      writeRandomKev(file, { shape, type, seed, vocabulary: words, onProgress }),
    );
  });

function parseSeed(text: string): number {
  if (!/^\d+$/.test(text)) throw new InputError(`the seed must be a whole number, not "${text}"`);
  return Number(text);
}

await command.parseAsync().catch((error) => command.error(messageOf(error)));
