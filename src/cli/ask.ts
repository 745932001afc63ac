import { type Command, Option } from "commander";
import { InputError, messageOf } from "../errors.js";
import type { JudgeRequest } from "../judge/judge.js";
import { readText } from "../read-text.js";
import { openJudge } from "./judge.js";
import { addJudgeFlags, type JudgeFlags, judgeOptionsOf } from "./judge-flags.js";

interface AskFlags extends JudgeFlags {
  json?: boolean;
  dateFacts?: boolean;
}

export function addAskCommand(program: Command): void {
  addJudgeFlags(program.command("ask"))
    .description("put a /v1/systemone request to the judge and print the response")
    .argument("<file>", "the request, as JSON")
    .addOption(
      new Option("--date-facts", "add the days between the state's dates to it, as KEV_DATE_FACTS=1 does").default(
        process.env.KEV_DATE_FACTS === "1",
      ),
    )
    .option("--json", "print the response on one line")
    .action(async (file: string, flags: AskFlags) => {
      const request = await readRequest(file, flags.dateFacts);
      const judge = await openJudge(judgeOptionsOf(flags));
      try {
        console.log(JSON.stringify(await judge.ask(request), null, flags.json ? undefined : 2));
      } finally {
        await judge.close?.();
      }
    });
}

/** Checked here as well as in the judge, so that a typing mistake does not wait for a model to load. */
async function readRequest(file: string, dateFacts?: boolean): Promise<JudgeRequest> {
  const [text, { parseExactJson }, { renderRequest }, { withDateFacts }] = await Promise.all([
    readText(file),
    import("../judge/json.js"),
    import("../judge/format/request.js"),
    import("../judge/format/date-facts.js"),
  ]);
  try {
    const parsed = parseExactJson(text);
    renderRequest(parsed);
    const request: JudgeRequest = Object.fromEntries(parsed as Map<string, never>) as unknown as JudgeRequest;
    return dateFacts ? { ...request, state: withDateFacts(request.state) } : request;
  } catch (cause) {
    throw new InputError(`${file}: ${messageOf(cause)}`, { cause });
  }
}
