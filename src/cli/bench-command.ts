import { type Command, Option } from "commander";
import { SCENARIOS, type Scenario } from "../evaluation/bench/scenarios.js";
import { type KevShapeName, kevShapes } from "../models/kev-shapes.js";
import { pinOption } from "./gate-flags.js";
import { listOf, oneOf, positiveInteger } from "./option-values.js";

export interface BenchFlags {
  model?: string[];
  random?: KevShapeName[];
  type: "Q8_0" | "BF16";
  stateTokens: number[];
  newTokens: number;
  questions: number[];
  scenarios: Scenario[];
  concurrency: number[];
  runs: number;
  threads?: number;
  peer?: string;
  episodes?: string[];
  bundle?: string;
  bundleSha256?: string;
  policy?: string;
  now?: string;
  chart?: string;
  json?: boolean;
}

export function addBenchCommand(program: Command): void {
  const shapes = Object.keys(kevShapes);
  const numbers = listOf(positiveInteger);
  program
    .command("bench")
    .description("time the gate's checks on this machine; lists are separated by commas")
    .option("--model <id|file...>", "the models to time (default: kev-4b, unless --random is given)")
    .option("--random <shapes>", `time random weights in Kev's shapes: ${shapes.join(", ")}`, listOf(oneOf(shapes)))
    .addOption(
      new Option("--type <type>", "of the random weights: Q8_0 or BF16")
        .argParser(oneOf(["Q8_0", "BF16"]))
        .default("Q8_0"),
    )
    .option("--state-tokens <list>", "tokens of policy and conversation", numbers, [5000])
    .option(
      "--new-tokens <n>",
      "tokens that an ongoing conversation has gained since its last check",
      positiveInteger,
      2000,
    )
    .option("--questions <list>", "questions in a check", numbers, [14])
    .option("--scenarios <list>", "the kinds of check", listOf(oneOf(SCENARIOS)), [...SCENARIOS])
    .option("--concurrency <list>", "conversations at once in the concurrent scenario", numbers, [8])
    .option("--runs <n>", "checks in each row", positiveInteger, 5)
    .option("--threads <n>", "CPU threads (default: the physical cores)", positiveInteger)
    .option("--peer <url>", "also time a /v1/systemone server that runs the same model")
    .option("--episodes <files...>", "time recorded conversations, not synthetic ones; needs --bundle")
    .option("--bundle <dir>", "the bundle for --episodes")
    .addOption(pinOption())
    .option("--policy <file>", "its policy, when the bundle does not hold it")
    .option("--now <iso>", "the time of the episodes")
    .option("--chart <file>", "write a bar chart, as SVG")
    .option("--json", "print one JSON value")
    .action(async (flags: BenchFlags) => (await import("./bench.js")).runBench(flags));
}
