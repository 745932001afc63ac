import { closeSync, fstatSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { InputError, KevgateError, messageOf } from "../errors.js";
import type { GateSettings } from "./options.js";
import type { DecisionRecord } from "./record.js";

/**
 * One synchronous append, so that records of any number of processes never mix and none is lost in a buffer. The file
 * is opened each time, so it can be rotated.
 */
function append(path: string, text: string): void {
  const file = openSync(path, "a+", 0o600);
  try {
    // A kill or a full disk may have cut the last line short, and it must not spoil this one.
    const { size } = fstatSync(file);
    const last = Buffer.from("\n");
    if (size > 0) readSync(file, last, 0, 1, size - 1);
    if (text) writeFileSync(file, last.toString() === "\n" ? text : `\n${text}`);
  } finally {
    closeSync(file);
  }
}

export function prepareLog(path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    append(path, "");
  } catch (cause) {
    throw new InputError(`cannot write the decision log ${path}: ${messageOf(cause)}`, { cause });
  }
}

/** Throws if the record cannot be kept, so that no write runs unrecorded. */
export async function logDecision(record: DecisionRecord, { log, redact, onDecision }: GateSettings): Promise<void> {
  try {
    // A copy, because a hook that edits in place must not reach the verdict.
    const redacted = redact ? await redact(structuredClone(record)) : record;
    if (typeof redacted?.id !== "string") throw new Error("`redact` must return the record");
    if (log) append(log, `${JSON.stringify(redacted)}\n`);
    await onDecision?.(redacted);
  } catch (cause) {
    throw new KevgateError(`cannot record the decision: ${messageOf(cause)}`, { cause });
  }
}
