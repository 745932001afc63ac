import { readdir, realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Bundle } from "../../bundle/bundle.js";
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
  policy?: string;
  tools?: readonly object[];
  /** Case files to run besides those in the bundle's cases/. */
  files?: readonly string[];
  /** For cases without a time. By default the policy's, or else the clock's. */
  now?: string;
}

export interface TestReport {
  passed: number;
  failed: number;
  errors: number;
  cases: ({ file: string; name: string } & CaseOutcome)[];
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

async function run(sandbox: Sandbox, bundle: Bundle, given: Case, now: string | undefined): Promise<CaseOutcome> {
  const tool = bundle.writes.get(given.call.name);
  if (!tool) return { status: "fail", reason: `${given.call.name} is not among the bundle's write tools` };
  return runCase(sandbox, tool, given, inZone(readNow(given.now ?? now ?? bundle.policyNow), bundle.timeZone));
}

export async function testIn(sandbox: Sandbox, { bundle: path, policy, ...options }: TestOptions): Promise<TestReport> {
  const tools = options.tools && readTools(options.tools);
  const bundle = await loadBundle(path, { policy, tools, verifyCode: (code) => sandbox.verify(code) });
  const own = await readdir(join(path, "cases"), { recursive: true }).catch(() => []);
  const files = own.filter((file) => /^[^.].*\.(?:ya?ml|json)$/i.test(file)).map((file) => join(path, "cases", file));
  const cases: TestReport["cases"] = [];
  for (const file of new Set([...files.sort(), ...(options.files ?? [])])) {
    for (const given of await casesIn(file))
      cases.push({ file, name: given.name, ...(await run(sandbox, bundle, given, options.now)) });
  }
  const count = (status: CaseOutcome["status"]): number => cases.filter((each) => each.status === status).length;
  const unenforced = coverageOf(bundle).flatMap(({ line, text, status }) =>
    status === "unenforced" ? [{ line, text }] : [],
  );
  const counts = { passed: count("pass"), failed: count("fail"), errors: count("error") };
  return { ...counts, cases, unenforced: bundle.policy && unenforced };
}

/** Runs a bundle's cases, and any others, with no model. */
export async function testBundle(options: TestOptions): Promise<TestReport> {
  const sandbox = await Sandbox.open();
  const report = await testIn(sandbox, options).finally(() => sandbox.close());
  if (report.cases.length === 0) throw new InputError(`found no case in ${join(options.bundle, "cases")}`);
  return report;
}
