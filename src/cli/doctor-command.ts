import type { Command } from "commander";

export interface DoctorFlags {
  model?: string;
  json?: boolean;
}

export function addDoctorCommand(program: Command): void {
  program
    .command("doctor")
    .description("report the backend, the memory and which Kev fits, and test that the judge answers rightly")
    .option("--model <id|file>", "the model to test (default: kev-4b, or another that is on disk)")
    .option("--json", "print one JSON value")
    .action(async (flags: DoctorFlags) => (await import("./doctor.js")).runDoctor(flags));
}
