import { InputError, messageOf } from "../errors.js";
import { readRequestBody } from "../judge/format/body.js";
import { renderRequest } from "../judge/format/request.js";
import type { JudgeRequest } from "../judge/judge.js";
import { readText } from "../read-text.js";
import type { AskFlags } from "./ask-command.js";
import { openJudge } from "./judge.js";
import { judgeOptionsOf } from "./judge-flags.js";

/** Checked here as well as in the judge, so that a typing mistake does not wait for a model to load. */
async function readRequest(file: string, dateFacts?: boolean): Promise<JudgeRequest> {
  const text = await readText(file);
  try {
    const request = readRequestBody(text, dateFacts);
    renderRequest(request);
    return request;
  } catch (cause) {
    throw new InputError(`${file}: ${messageOf(cause)}`, { cause });
  }
}

export async function runAsk(file: string, flags: AskFlags): Promise<void> {
  const request = await readRequest(file, flags.dateFacts);
  const judge = await openJudge(judgeOptionsOf(flags));
  try {
    console.log(JSON.stringify(await judge.ask(request), null, flags.json ? undefined : 2));
  } finally {
    await judge.close?.();
  }
}
