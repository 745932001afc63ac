// Builds the checkout's addon, recompiling only what changed, and prints its path.
import { cpSync, rmSync } from "node:fs";
import { Command, Option } from "commander";
import { messageOf } from "../src/errors.js";
import { buildAddon } from "../src/judge/llama/build.js";
import { prebuiltFile } from "../src/judge/llama/build-files.js";

const command: Command = new Command("build-addon")
  .option("--prebuilt", "also copy it to native/prebuilds, which is packed")
  .addOption(new Option("--sanitize <list>", "a separate build, such as with address,undefined").conflicts("prebuilt"))
  .action(({ prebuilt, sanitize }) => {
    // The loader prefers that file, so one of older source would hide this build, or be packed.
    if (!sanitize) rmSync(prebuiltFile(), { force: true });
    const path = buildAddon({ sanitize });
    if (prebuilt) cpSync(path, prebuiltFile());
    console.log(path);
  });

await command.parseAsync().catch((error) => command.error(messageOf(error)));
