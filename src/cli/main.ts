#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { InputError, messageOf } from "../errors.js";
import { PACKAGE } from "../package.js";
import { addAskCommand } from "./ask-command.js";
import { addBenchCommand } from "./bench-command.js";
import { addBuildCommand } from "./build-command.js";
import { addCalibrateCommand } from "./calibrate-command.js";
import { addCheckCommand } from "./check-command.js";
import { addCompileCommand } from "./compile-command.js";
import { addDoctorCommand } from "./doctor-command.js";
import { EXIT } from "./exit-status.js";
import { addHashCommand } from "./hash-command.js";
import { addInitCommand } from "./init-command.js";
import { addModelsCommand } from "./models-command.js";
import { tell } from "./output.js";
import { addReplayCommand } from "./replay-command.js";
import { addScoreCommand } from "./score-command.js";
import { addServeCommand } from "./serve-command.js";
import { addTestCommand } from "./test-command.js";

function report(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  tell(`kevgate: ${messageOf(error)}`);
  return error instanceof InputError ? EXIT.badInput : EXIT.couldNotCheck;
}

// Node's own status for a crash is 1, which here would mean "flagged".
process.on("uncaughtException", (error) => process.exit(report(error)));
// The console would lose a result to a full disk without a word. A reader that has left, as `head` does, is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") process.exit(report(`cannot write the output: ${error.message}`));
});

const program = new Command("kevgate").description(PACKAGE.description).version(PACKAGE.version).exitOverride();
// Each command's code is imported when it runs, so that `--help` and the other commands start quickly.
addCheckCommand(program);
addHashCommand(program);
addReplayCommand(program);
addCalibrateCommand(program);
addScoreCommand(program);
addCompileCommand(program);
addTestCommand(program);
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
