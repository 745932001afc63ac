import { z } from "zod";
import { messageOf } from "../../errors.js";
import { SHARED } from "../output/documents.js";
import { helpersPrompt } from "../prompts/helpers.js";
import { text } from "./fields.js";
import { ask, type Job } from "./job.js";

/** The script that every tool's code builds on, so that all of them read the records alike. */
export async function writeHelpers(job: Job, writes: readonly string[]): Promise<string | undefined> {
  if (writes.length < 2) return undefined;
  const problemsOf = ({ code }: { code: string }): Promise<string[]> =>
    job.sandbox
      .verify([
        { file: SHARED, code },
        { file: "tool.js", code: "const derive = () => {};" },
      ])
      .then(
        () => [],
        (error) => [`The code does not load: ${messageOf(error)}`],
      );
  const schema = z.object({ code: text });
  return `${(await ask(job, { name: "helpers", prompt: helpersPrompt(writes), schema, problemsOf })).code}\n`;
}
