#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { InputError, messageOf } from "../errors.js";
import { printable } from "../gate/format.js";
import { addAskCommand } from "./ask.js";
import { addBenchCommand } from "./bench-command.js";
import { addBuildCommand } from "./build-command.js";
import { addCalibrateCommand } from "./calibrate-command.js";
import { addCompileCommands } from "./compile-command.js";
import { addDoctorCommand } from "./doctor-command.js";
import { EXIT } from "./exit-status.js";
import { addGateCommands } from "./gate-commands.js";
import { addInitCommand } from "./init-command.js";
import { addModelsCommand } from "./models-command.js";
import { addReplayCommand } from "./replay-command.js";
import { addScoreCommand } from "./score-command.js";
import { addServeCommand } from "./serve-command.js";

const { version, description } = createRequire(import.meta.url)("../../package.json");

function report(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  console.error(`kevgate: ${messageOf(error).split("\n").map(printable).join("\n")}`);
  return error instanceof InputError ? EXIT.badInput : EXIT.couldNotCheck;
}

// Node's own status for a crash is 1, which here would mean "flagged".
process.on("uncaughtException", (error) => process.exit(report(error)));

const program = new Command("kevgate").description(description).version(version).exitOverride();
addGateCommands(program);
addReplayCommand(program);
addCalibrateCommand(program);
addScoreCommand(program);
addCompileCommands(program);
addAskCommand(program);
addBenchCommand(program);
addServeCommand(program);
addModelsCommand(program);
addInitCommand(program);
addDoctorCommand(program);
addBuildCommand(program);

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = report(error);
}
