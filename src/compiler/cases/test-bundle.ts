import { readdir, realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { WriteTool } from "../../bundle/bundle.js";
import { type Clause, coverageOf } from "../../bundle/coverage.js";
import { BundleFolder } from "../../bundle/folder.js";
import { loadBundle } from "../../bundle/load.js";
import { inZone, readNow } from "../../conversation/time.js";
import { readTools } from "../../conversation/tools.js";
import { InputError, messageOf } from "../../errors.js";
import { Sandbox } from "../../sandbox/sandbox.js";
import { type Case, readCases } from "./case-file.js";
import { type CaseOutcome, runCase } from "./run-case.js";

export interface TestOptions {
  bundle: string;
  bundleSha256?: string;
  policy?: string;
  tools?: readonly object[];
  /** Case files to run besides those in the bundle's cases/. */
  files?: readonly string[];
  /** For cases without a time. By default the policy's, or else the clock's. */
  now?: string;
}

type Outcome = CaseOutcome | { status: "skip" };

export interface TestReport {
  passed: number;
  failed: number;
  errors: number;
  /** The compiler's cases for checks that have been switched off. */
  skipped: number;
  cases: ({ file: string; name: string } & Outcome)[];
  /** The policy's lines that nothing enforces. Absent without the policy's text. */
  unenforced?: Pick<Clause, "line" | "text">[];
}

async function casesIn(path: string): Promise<Case[]> {
  const real = await realpath(path).catch((cause) => {
    throw new InputError(`cannot read ${path}: ${messageOf(cause)}`, { cause });
  });
  const folder = new BundleFolder(dirname(real));
  const cases = await readCases(folder, basename(real));
  if (folder.problems.length > 0) throw new InputError([`cannot read ${path}:`, ...folder.problems].join("\n  "));
  return cases;
}

/** As paths within the bundle. */
export async function caseFilesIn(bundle: string): Promise<string[]> {
  const names = await readdir(join(bundle, "cases"), { recursive: true }).catch(() => []);
  return names
    .filter((name) => /^[^.].*\.(?:ya?ml|json)$/i.test(name))
    .map((name) => `cases/${name}`)
    .sort();
}

/** Whether a case is about code, or a kind of violation, that has been switched off. */
function isSwitchedOff({ code, violations = [] }: WriteTool, given: Case): boolean {
  return code.length === 0 || violations.some(({ id, disabled }) => disabled && given.violations.includes(id));
}

export async function testIn(sandbox: Sandbox, { bundle: path, policy, ...options }: TestOptions): Promise<TestReport> {
  const tools = options.tools && readTools(options.tools);
  const bundle = await loadBundle(path, { ...options, policy, tools, verifyCode: (code) => sandbox.verify(code) });
  const run = async (file: string, given: Case): Promise<Outcome> => {
    const { name } = given.call;
    const tool = bundle.writes.get(name);
    if (!tool) return { status: "fail", reason: `${name} is not among the bundle's write tools` };
    // The compiler's cases give way to a person's switch. People's own cases are there to catch one.
    const isCompiled = file === join(path, "cases", `${name}.yaml`) && Object.keys(given.answers).length === 0;
    if (isCompiled && isSwitchedOff(tool, given)) return { status: "skip" };
    return runCase(
      sandbox,
      tool,
      given,
      inZone(readNow(given.now ?? options.now ?? bundle.policyNow), bundle.timeZone),
    );
  };
  const cases: TestReport["cases"] = [];
  for (const file of new Set([
    ...(await caseFilesIn(path)).map((file) => join(path, file)),
    ...(options.files ?? []),
  ])) {
    for (const given of await casesIn(file)) cases.push({ file, name: given.name, ...(await run(file, given)) });
  }
  const count = (status: Outcome["status"]): number => cases.filter((each) => each.status === status).length;
  const unenforced = coverageOf(bundle).flatMap(({ line, text, status }) =>
    status === "unenforced" ? [{ line, text }] : [],
  );
  const counts = { passed: count("pass"), failed: count("fail"), errors: count("error"), skipped: count("skip") };
  return { ...counts, cases, unenforced: bundle.policy && unenforced };
}

/** Runs a bundle's cases, and any others, with no model. */
export async function testBundle(options: TestOptions): Promise<TestReport> {
  const sandbox = await Sandbox.open();
  const report = await testIn(sandbox, options).finally(() => sandbox.close());
  if (report.cases.length === 0) throw new InputError(`found no case in ${join(options.bundle, "cases")}`);
  return report;
}
