import { appendLine } from "../append-line.js";
import { KevgateError, messageOf } from "../errors.js";
import { writeFailure } from "../write-file.js";
import type { GateSettings } from "./options.js";
import type { DecisionRecord } from "./record.js";

export function prepareLog(path: string): void {
  try {
    appendLine(path, "");
  } catch (cause) {
    throw writeFailure(`the decision log ${path}`, cause);
  }
}

/** Throws if the record cannot be kept, so that no write runs unrecorded. */
export async function logDecision(record: DecisionRecord, { log, redact, onDecision }: GateSettings): Promise<void> {
  try {
    // A copy, because a hook that edits in place must not reach the verdict.
    const redacted = redact ? await redact(structuredClone(record)) : record;
    if (typeof redacted?.id !== "string") throw new Error("`redact` must return the record");
    if (log) appendLine(log, JSON.stringify(redacted));
    await onDecision?.(redacted);
  } catch (cause) {
    throw new KevgateError(`cannot record the decision${log ? ` in ${log}` : ""}: ${messageOf(cause)}`, { cause });
  }
}
