import { closeSync, fstatSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/**
 * One synchronous append, so that lines of any number of processes never mix and none is lost in a buffer. The file is
 * opened each time, so it can be rotated. An empty line only creates the file.
 */
export function appendLine(path: string, line: string): void {
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, "a+", 0o600);
  try {
    // A kill or a full disk may have cut the last line short, and it must not spoil this one.
    const { size } = fstatSync(file);
    const last = Buffer.from("\n");
    if (size > 0) readSync(file, last, 0, 1, size - 1);
    if (line) writeFileSync(file, `${last.toString() === "\n" ? "" : "\n"}${line}\n`);
  } finally {
    closeSync(file);
  }
}
