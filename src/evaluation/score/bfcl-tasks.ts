import { fieldsOf } from "../../conversation/chat-builder.js";
import { InputError } from "../../errors.js";
import { type ScoreSheet, twinOf } from "../readers/bfcl-scores.js";
import { readRecords } from "../readers/records.js";
import { idOf } from "../readers/transcript.js";
import type { FileTrials } from "./trials.js";

type Scored = FileTrials & { sheet: ScoreSheet };

/** The tasks of a score file, from its result file. Undefined unless that is there and fits. */
async function answeredTasks({ path, total, failed }: ScoreSheet): Promise<Set<string> | undefined> {
  const twin = twinOf(path, "result");
  if (!twin) return undefined;
  const ids = new Set<string>();
  for await (const record of readRecords(twin)) {
    const id = idOf(fieldsOf("value" in record && record.value).id);
    if (id) ids.add(id);
  }
  return ids.size === total && [...failed].every((id) => ids.has(id)) ? ids : undefined;
}

/** Files of one category and size are taken to cover the same tasks. One that passed in all of them needs no name. */
function sharedTasks(files: readonly Scored[], known: readonly (Set<string> | undefined)[]): string[] {
  const total = files[0]?.sheet.total ?? 0;
  const named = new Set(files.flatMap(({ sheet }, index) => [...(known[index] ?? sheet.failed)]));
  if (named.size > total || files.some(({ sheet }) => sheet.total !== total)) {
    const paths = files.map(({ source }) => source.file).join(", ");
    throw new InputError(`${paths} cover different tasks, and only their result files can tell which passed`);
  }
  const category = files[0]?.source.domain;
  return [...named, ...Array.from({ length: total - named.size }, (_, index) => `${category} passed ${index}`)];
}

/** Gives BFCL's score files their trials. They name only failures, so the other tasks are worked out from all files. */
export async function addBfclTrials(all: readonly FileTrials[]): Promise<void> {
  const scored = all.filter((file): file is Scored => file.sheet !== undefined);
  const categories = [...new Set(scored.flatMap(({ source }) => source.domain ?? []))];
  for (const { source } of scored) {
    if (!source.domain && categories.length > 1) {
      throw new InputError(`${source.file} does not name its category: give it the file name that BFCL gave it`);
    }
    source.domain ??= categories[0];
  }
  for (const files of Map.groupBy(scored, ({ source }) => source.domain).values()) {
    const known = await Promise.all(files.map(({ sheet }) => answeredTasks(sheet)));
    const shared = known.every(Boolean) ? [] : sharedTasks(files, known);
    for (const [index, file] of files.entries()) {
      const { failed } = file.sheet;
      file.trials = [...(known[index] ?? shared)].map((id) => ({
        taskId: id,
        solved: !failed.has(id),
        neverRan: false,
      }));
    }
  }
}
