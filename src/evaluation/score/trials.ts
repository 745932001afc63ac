import { basename } from "node:path";
import { type Fields, fieldsOf } from "../../conversation/chat-builder.js";
import { InputError } from "../../errors.js";
import { readPlaced } from "../placed.js";
import { isBfclEntry } from "../readers/bfcl.js";
import { isScoreHeader, readScoreSheet, ScoreSheet, twinOf } from "../readers/bfcl-scores.js";
import { type Outcome, outcomeOf } from "../readers/outcome.js";
import { environmentOf } from "../readers/tau2.js";
import { readResults } from "../readers/tau2-folder.js";
import { stringOf } from "../readers/transcript.js";

export interface Trial extends Outcome {
  taskId: string;
}

/** What a file says of where its results came from. */
export interface Source {
  file: string;
  benchmark?: "tau2" | "BFCL";
  /** tau2's git commit, or BFCL's version. */
  version?: string;
  /** tau2's domain, or BFCL's category. */
  domain?: string;
  agent?: string;
  user?: string;
}

export interface FileTrials {
  source: Source;
  trials: Trial[];
  problems: { place: string; problem: string }[];
  /** For BFCL, whose trials are made from this once all the tasks have names. */
  sheet?: ScoreSheet;
}

function tau2Source(file: string, header: Fields): Source {
  const info = fieldsOf(header.info);
  return {
    file,
    benchmark: "tau2",
    version: stringOf(info.git_commit),
    domain: stringOf(environmentOf(header).domain_name),
    agent: stringOf(fieldsOf(info.agent_info).llm),
    user: stringOf(fieldsOf(info.user_info).llm),
  };
}

function fromSheet(file: string, sheet: ScoreSheet): FileTrials {
  const version = /BFCL_(v\d+)_/.exec(basename(sheet.path))?.[1];
  const source: Source = { file, benchmark: "BFCL", version, domain: sheet.category, agent: sheet.model };
  return { source, trials: [], problems: [], sheet };
}

async function scoresOfResults(file: string): Promise<ScoreSheet> {
  const twin = twinOf(file, "score");
  const sheet = twin && (await readScoreSheet(twin));
  if (sheet) return sheet;
  throw new InputError(`${file} has BFCL's answers and not their outcomes: give the score file of \`bfcl evaluate\``);
}

function trialOf(record: Fields): Trial {
  const { taskId, ...outcome } = outcomeOf(record);
  if (taskId === undefined) throw new InputError("expected a tau2 simulation, or an episode with taskId and reward");
  return { taskId, ...outcome };
}

export async function readTrials(file: string): Promise<FileTrials> {
  const read: FileTrials = { source: { file }, trials: [], problems: [] };
  let sheet: ScoreSheet | undefined;
  for await (const record of readResults(file)) {
    const fields = fieldsOf("value" in record && record.value);
    if (!sheet && isBfclEntry(fields)) {
      if (!("valid" in fields)) return fromSheet(file, await scoresOfResults(file));
      throw new InputError(
        `${file}: a BFCL score file must begin with its counts (${read.problems[0]?.problem ?? "none found"})`,
      );
    }
    if (record.header) read.source = tau2Source(file, record.header);
    else if ("reward_info" in fields) read.source.benchmark = "tau2";
    const result = readPlaced(record, () => {
      if (sheet) sheet.add(fields);
      else if (isScoreHeader(fields)) sheet = new ScoreSheet(file, fields);
      else read.trials.push(trialOf(fields));
    });
    if ("problem" in result) read.problems.push(result);
  }
  sheet?.requireWhole();
  if (sheet) return { ...fromSheet(file, sheet), problems: read.problems };
  if (read.trials.some(({ solved }) => solved !== undefined)) return read;
  const [first] = read.problems;
  if (first && read.trials.length === 0) throw new InputError(`${first.place}: ${first.problem}`);
  throw new InputError(`${file} has no trial that ran and has a reward`);
}
