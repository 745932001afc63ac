import { type Command, Option } from "commander";
import { addJudgeFlags, type JudgeFlags, noJudge } from "./judge-flags.js";
import { listOf, positiveInteger } from "./option-values.js";

export interface CompileFlags extends JudgeFlags {
  policy: string;
  tools: string;
  out: string;
  episodes?: string[];
  allowUntested?: boolean;
  now?: string;
  llmApi?: "openai" | "anthropic";
  llmUrl?: string;
  llmModel?: string;
  answers?: string;
  concurrency?: number;
  exchange?: string;
  wait?: boolean;
  roles?: string;
  giveUp?: string[];
  checklist?: boolean;
  policyBeside?: boolean;
  name?: string;
  discardEdits?: boolean;
  json?: boolean;
}

export function addCompileCommand(program: Command): void {
  const compile = program
    .command("compile")
    .description("compile a written policy into a bundle; with a judge and episodes, calibrate it too")
    .requiredOption("--policy <file>", "the policy, in Markdown or plain text")
    .requiredOption("--tools <file>", "the agent's tool definitions: OpenAI, Anthropic or MCP")
    .requiredOption("--out <dir>", "the bundle's folder; your edits to a bundle there are kept")
    .option("--episodes <files...>", "recorded conversations, which show what tools return and test the code")
    .option("--allow-untested", "replace tested code with code that no recorded call has run")
    .option("--now <iso>", "the time of those conversations, where neither they nor the policy give one")
    .addOption(new Option("--llm-api <api>", "what the LLM speaks (default: openai)").choices(["openai", "anthropic"]))
    .option("--llm-url <url>", "its base URL, such as http://localhost:11434/v1; its key is in KEVGATE_LLM_KEY")
    .option("--llm-model <name>", "the model that writes the bundle")
    .option("--answers <dir>", "where its answers are stored (default: the cache folder)")
    .option("--concurrency <n>", "how many prompts it gets at once (default: 4)", positiveInteger)
    .addOption(
      new Option("--exchange <dir>", "call no LLM: write the prompts here, and read the answers beside them").conflicts(
        ["llmApi", "llmUrl", "llmModel", "answers"],
      ),
    )
    .option("--wait", "with --exchange, keep running until all answers have appeared")
    .option("--roles <file>", "JSON with lists of tools under read, write and handoff, to override the proposed roles")
    .option("--checklist", "also make the checklist for hand-offs")
    .option("--give-up <list>", "the checklist's give-up phrases, separated by commas", listOf(String))
    .option("--policy-beside", "leave the policy's text out of the bundle")
    .option("--name <name>", "the bundle's name (default: its folder's)")
    .option("--discard-edits", "replace the bundle's files, whoever wrote them");
  addJudgeFlags(compile, "none")
    .addOption(noJudge())
    .option("--json", "print one JSON value")
    .action(async (flags: CompileFlags) => {
      const { runCompile } = await import("./compile.js");
      process.exitCode = await runCompile(flags);
    });
}
