import { normalize } from "../normalize.js";
import { sha256Of } from "../sha256.js";

export interface Policy {
  /** Line N of the file is `lines[N - 1]`. */
  lines: readonly string[];
  sha256: string;
}

export interface PolicyLine {
  line: number;
  /** Absent when the gate was not given the policy's text. */
  text?: string;
}

/** Ignores what editors and git change unasked, none of which moves a line: line endings and trailing space. */
export function parsePolicy(text: string): Policy {
  const lines = normalize(text)
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd());
  return { lines, sha256: sha256Of(lines.join("\n")) };
}

export function citeLines(policy: Policy | undefined, lines: readonly number[]): PolicyLine[] {
  return lines.map((line) => {
    const text = policy?.lines[line - 1];
    return text === undefined ? { line } : { line, text: text.trim() };
  });
}

/** A complaint for each cited line that the policy does not have. */
export function linesPastEnd(policy: Policy | undefined, lines: readonly number[]): string[] {
  const last = policy?.lines.length ?? Infinity;
  return lines.filter((line) => line > last).map((line) => `${line} is past the policy's last line, ${last}`);
}
