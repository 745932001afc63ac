import { type Fields, fieldsOf } from "../../conversation/chat-builder.js";
import { messageOf } from "../../errors.js";
import { type DecisionRecord, readRecord } from "../../gate/record.js";
import { type Placed, readPlaced } from "../placed.js";
import { isBfclEntry, readBfclEntry } from "./bfcl.js";
import { isScoreHeader, readScoreSheet, type ScoreSheet, twinOf } from "./bfcl-scores.js";
import { joinExchange } from "./exchange.js";
import { GatewayLog } from "./gateway-log.js";
import { isMessage, readMessageLog } from "./message-log.js";
import { distinctFiles } from "./records.js";
import { isSimulation, readSimulation } from "./tau2.js";
import { readResults } from "./tau2-folder.js";
import type { Transcript } from "./transcript.js";

export type Recorded = Transcript & { logged?: DecisionRecord };

/** Recognises a record by its shape. `header` and `scores` are what its files say about it. */
export function transcriptOf(value: unknown, header?: Fields, scores?: ScoreSheet): Recorded {
  const record = fieldsOf(value);
  if (header || isSimulation(record)) return readSimulation(record, header ?? {});
  if (isBfclEntry(record)) return readBfclEntry(record, scores && !scores.failed.has(String(record.id)));
  if (!("findings" in record && "version" in record)) return readMessageLog(joinExchange(record) ?? value);
  const logged = readRecord(record);
  return { messages: [], id: logged.id, now: logged.now, logged };
}

/** The outcomes for a BFCL result file. A damaged score file is a problem of its own, and costs no episode. */
async function* scoresFor(
  path: string,
  given: readonly string[],
): AsyncGenerator<Placed<never>, ScoreSheet | undefined> {
  const twin = twinOf(path, "score", given);
  try {
    return twin ? await readScoreSheet(twin) : undefined;
  } catch (error) {
    yield { place: path, problem: messageOf(error) };
  }
}

async function* readFile(
  path: string,
  given: readonly string[],
  gateway: GatewayLog,
): AsyncGenerator<Placed<Recorded>> {
  const loose: unknown[] = [];
  let bfcl: { scores: ScoreSheet | undefined } | undefined;
  for await (const record of readResults(path)) {
    if ("problem" in record) {
      yield record;
      continue;
    }
    const { place, value, header } = record;
    const fields = fieldsOf(value);
    // A score file's entries are in its result file too.
    if (isScoreHeader(fields) && given.includes(twinOf(path, "result", given) ?? "")) return;
    if (isBfclEntry(fields)) bfcl ??= { scores: yield* scoresFor(path, given) };
    try {
      const exchange = !header && joinExchange(fields);
      if (exchange) gateway.add({ place, value: exchange });
      else if (isMessage(value)) loose.push(value);
      else if (!isScoreHeader(fields)) yield { place, value: transcriptOf(value, header, bfcl?.scores) };
    } catch (error) {
      yield { place, problem: messageOf(error) };
    }
  }
  // A file with a message on each line is one conversation.
  if (loose.length > 0) yield readPlaced({ place: path, value: loose }, readMessageLog);
}

export async function* readTranscripts(paths: readonly string[]): AsyncGenerator<Placed<Recorded>> {
  // A log's files are cut by time or size, and not between conversations.
  const gateway = new GatewayLog();
  for (const path of await distinctFiles(paths)) yield* readFile(path, paths, gateway);
  yield* gateway;
}
