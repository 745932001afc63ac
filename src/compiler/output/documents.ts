// What a bundle's YAML files hold, as plain data.
import type { SortHint, ToolRole } from "../../bundle/bundle.js";
import { BundleFolder } from "../../bundle/folder.js";
import { jsonOrUndefined } from "../../conversation/shape.js";
import { CASES_FORMAT } from "../cases/case-file.js";
import type { ToolAnswer } from "../steps/tool.js";

export const SHARED = "shared.js";
export const POLICY = "policy.md";
export const TOOL_FILE = /^tools\/.*\.yaml$/;

export const filesOf = (tool: string): Record<"checks" | "code" | "cases", string> => ({
  checks: `tools/${tool}.yaml`,
  code: `tools/${tool}.js`,
  cases: `cases/${tool}.yaml`,
});

export interface Check {
  id: string;
  lines: number[];
  disabled?: boolean;
}

export interface ManifestDocument {
  format: number;
  name: string;
  compiled_by: string;
  steps?: string[];
  tested_calls?: Record<string, number>;
  policy: { file?: string; sha256: string; now?: string; background?: number[] };
  time_zone?: string;
  shared?: string;
  tools: Partial<Record<ToolRole, string[]>>;
  sort?: Record<string, SortHint>;
}

export interface ToolDocument {
  arguments: string[];
  derive?: boolean;
  violations?: (Check & { text: string })[];
  questions?: (Check & { text: string })[];
  rule?: string;
}

export interface ChecklistDocument {
  give_up?: string[];
  problems: Record<string, string>;
  steps: (Check & { step: string; problems: string[] })[];
}

export function toolDocument({ arguments: names, violations, questions, rule }: ToolAnswer): ToolDocument {
  return { arguments: names, violations, questions, rule: rule || undefined };
}

/** As YAML where the code gets the same text back, and otherwise as that text. */
function readable(result: string): unknown {
  const json = jsonOrUndefined(result);
  return typeof json === "object" && !/\d{16}/.test(result) ? (json ?? result) : result;
}

/** A result that several cases use is one object, which YAML then writes once. */
export function casesDocument(name: string, { tests }: ToolAnswer): object {
  const callOf = (tool: string, args: string): object => ({ name: tool, args: JSON.parse(args) });
  const pool = new Map(
    tests.results.map((each) => [each.key, { ...callOf(each.tool, each.arguments), result: readable(each.result) }]),
  );
  const cases = tests.cases.map((each) => ({
    name: each.name,
    results: each.results.map((key) => pool.get(key)),
    earlier: each.earlier.length > 0 ? each.earlier.map((call) => callOf(call.tool, call.arguments)) : undefined,
    call: callOf(name, each.arguments),
    violations: each.violations,
  }));
  return { format: CASES_FORMAT, now: tests.now, cases };
}

/** Lets the bundle's own readers check documents that are not on disk yet. */
export class DraftFolder extends BundleFolder {
  constructor(private readonly documents: Readonly<Record<string, object>>) {
    super("");
  }

  override async yaml(file: string): Promise<unknown> {
    return JSON.parse(JSON.stringify(this.documents[file]));
  }
}
