import { readFile } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { compile, type PendingCompile } from "../compiler/compile.js";
import type { LlmOptions } from "../compiler/llm/llm.js";
import type { CompileOptions } from "../compiler/options.js";
import { InputError } from "../errors.js";
import type { CompileFlags } from "./compile-command.js";
import { formatCompile } from "./compile-text.js";
import { EXIT } from "./exit-status.js";
import { gateOptionsOf } from "./open-gate.js";
import { printResult, tell } from "./output.js";

const POLL_MS = 500;
/** A provider's usual variable is used for that provider alone. */
const PROVIDER_KEYS = new Map([
  ["https://api.anthropic.com", "ANTHROPIC_API_KEY"],
  ["https://api.openai.com", "OPENAI_API_KEY"],
]);

function llmOf({ llmApi: api, llmUrl: url, llmModel: model, exchange }: CompileFlags): LlmOptions | undefined {
  if (exchange !== undefined) return undefined;
  if (model === undefined)
    throw new InputError("name an LLM with --llm-model, or a folder for prompts with --exchange");
  const provider = PROVIDER_KEYS.get(URL.parse(url ?? "https://api.anthropic.com")?.origin ?? "");
  return { api, url, model, apiKey: process.env.KEVGATE_LLM_KEY || (provider && process.env[provider]) || undefined };
}

/** Until each has an answer that has stopped growing. */
async function answersTo({ pending }: PendingCompile): Promise<void> {
  for (let before = ""; ; await setTimeout(POLL_MS)) {
    const texts = await Promise.all(pending.map(({ answer }) => readFile(answer, "utf8").catch(() => "")));
    if (texts.every((text) => text.trim()) && texts.join() === before) return;
    before = texts.join();
  }
}

export async function runCompile(flags: CompileFlags): Promise<number> {
  const { policy, out, episodes, now, exchange, answers, concurrency, giveUp, checklist, policyBeside, name } = flags;
  const hasJudge = flags.model !== undefined || flags.judgeUrl !== undefined;
  const { tools = [], roles, judge } = await gateOptionsOf({ ...flags, judge: hasJudge });
  const said = new Set<string>();
  const options: CompileOptions = {
    ...{ policy, tools, out, episodes, now, exchange, answers, concurrency },
    ...{
      roles,
      judge,
      giveUp,
      checklist,
      policyBeside,
      name,
      discardEdits: flags.discardEdits,
      allowUntested: flags.allowUntested,
    },
    llm: llmOf(flags),
    onProgress(message) {
      // With --wait, each round goes over the stored answers again.
      if (!flags.wait || !said.has(message)) tell(message);
      said.add(message);
    },
  };
  let result = await compile(options);
  while (result.status === "pending" && flags.wait) {
    console.error(formatCompile(result, out));
    await answersTo(result);
    result = await compile(options);
  }
  printResult(flags, result, () => formatCompile(result, out));
  return result.status === "done" ? EXIT.done : EXIT.couldNotCheck;
}
