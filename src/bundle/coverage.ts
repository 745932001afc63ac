import type { Bundle } from "./bundle.js";

export interface CitingCheck {
  kind: "question" | "violation" | "step";
  /** Absent for a step of the checklist. */
  tool?: string;
  id: string;
  text: string;
}

/** One line of the policy, and what enforces it. */
export interface Clause {
  line: number;
  /** Absent when the bundle was loaded without the policy's text. */
  text?: string;
  /** `background` is a blank line, a heading, or a line that the manifest says states no rule. */
  status: "enforced" | "unenforced" | "background";
  checks: CitingCheck[];
}

/** A Markdown heading, or a line with no letter or digit. */
const LAYOUT = /^#{1,6}\s|^[^\p{L}\p{N}]*$/u;

export function activeChecks({ writes, checklist }: Bundle): (CitingCheck & { lines: readonly number[] })[] {
  const ofTools = [...writes].flatMap(([tool, { questions, violations = [], code }]) => [
    ...violations
      .filter(({ disabled }) => code.length > 0 && !disabled)
      .map(({ id, text, lines }) => ({ kind: "violation" as const, tool, id, text, lines })),
    ...questions.map(({ id, text, lines }) => ({ kind: "question" as const, tool, id, text, lines })),
  ]);
  const steps = checklist?.steps.map(({ id, step, lines }) => ({ kind: "step" as const, id, text: step, lines }));
  return [...ofTools, ...(steps ?? [])];
}

/** Every line of the policy or, without its text, the lines that are cited. */
export function coverageOf(bundle: Bundle): Clause[] {
  const citing = new Map<number, CitingCheck[]>(bundle.policy?.lines.map((_, index) => [index + 1, []]));
  for (const { lines, ...check } of activeChecks(bundle)) {
    for (const line of new Set(lines)) citing.getOrInsert(line, []).push(check);
  }
  const background = new Set(bundle.background);
  return [...citing]
    .sort(([a], [b]) => a - b)
    .map(([line, checks]) => {
      const text = bundle.policy?.lines[line - 1];
      const isBackground = background.has(line) || LAYOUT.test(text ?? "");
      return {
        line,
        text,
        status: checks.length > 0 ? "enforced" : isBackground ? "background" : "unenforced",
        checks,
      };
    });
}
