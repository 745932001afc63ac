import { type Command, Option } from "commander";
import { InputError } from "../errors.js";
import type { JudgeOptions } from "../gate/open-judge.js";
import { DEFAULT_MODEL } from "../models/default-model.js";
import { positiveInteger } from "./option-values.js";

export interface JudgeFlags {
  model?: string;
  judgeUrl?: string;
  judgeApi?: "systemone" | "chat";
  judgeModel?: string;
  contextTokens?: number;
}

export function addJudgeFlags(command: Command, defaultModel: string = DEFAULT_MODEL): Command {
  return command
    .option("--model <id|file>", `the judge: a catalogue id or a GGUF file (default: ${defaultModel})`)
    .addOption(
      new Option("--judge-url <url>", "the judge: a server, whose key is in KEVGATE_JUDGE_KEY").conflicts("model"),
    )
    .addOption(
      new Option("--judge-api <api>", "what that server speaks (default: systemone)").choices(["systemone", "chat"]),
    )
    .option("--judge-model <name>", "the model to ask that server for")
    .option(
      "--context-tokens <n>",
      "the most tokens in the judge's state and one question (default: 32768)",
      positiveInteger,
    );
}

export function judgeOptionsOf({ model, judgeUrl, judgeApi, judgeModel, contextTokens }: JudgeFlags): JudgeOptions {
  const apiKey = process.env.KEVGATE_JUDGE_KEY || undefined;
  if (judgeUrl !== undefined) return { url: judgeUrl, api: judgeApi, model: judgeModel, apiKey, contextTokens };
  if (judgeApi ?? judgeModel) throw new InputError("--judge-api and --judge-model need --judge-url");
  return { model, contextTokens };
}

/** For commands that use no judge unless they are given one. It says what they do anyway. */
export const noJudge = (): Option => new Option("--no-judge").conflicts(["model", "judgeUrl"]).hideHelp();

export const dateFactsOption = (): Option =>
  new Option(
    "--date-facts",
    "add the days between its dates to a /v1/systemone state, as KEV_DATE_FACTS=1 does",
  ).default(process.env.KEV_DATE_FACTS === "1");
