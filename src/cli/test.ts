import { type TestReport, testBundle } from "../compiler/cases/test-bundle.js";
import { InputError } from "../errors.js";
import { printable, shorten } from "../text.js";
import { EXIT } from "./exit-status.js";
import { gateOptionsOf } from "./open-gate.js";
import { printResult } from "./output.js";
import type { TestFlags } from "./test-command.js";

export function testLines(
  { passed, failed, errors, skipped, cases, unenforced }: TestReport,
  listsClauses: boolean,
): string[] {
  const faults = cases.flatMap((each) =>
    "reason" in each ? [`${each.status.toUpperCase()} ${each.file}: ${each.name}`, `  ${each.reason}`] : [],
  );
  const clauses = unenforced?.map(({ line, text = "" }) => `  line ${line}: ${shorten(text.trim(), 110)}`) ?? [];
  return [
    ...faults,
    `Cases: ${passed} passed, ${failed} failed, ${errors} crashed${skipped > 0 ? `, ${skipped} skipped as switched off` : ""}.`,
    ...(unenforced ? [`Clauses that nothing enforces: ${clauses.length}`] : []),
    ...(listsClauses ? clauses : []),
  ].map(printable);
}

export async function runTest(files: string[], flags: TestFlags): Promise<number> {
  const { tools } = await gateOptionsOf({ ...flags, judge: false });
  const report = await testBundle({ ...flags, tools, files });
  if (flags.coverage && !report.unenforced) throw new InputError("--coverage needs the policy's text (--policy)");
  printResult(flags, report, () => testLines(report, flags.coverage === true).join("\n"));
  if (report.failed > 0) return EXIT.flagged;
  return report.errors > 0 ? EXIT.couldNotCheck : EXIT.done;
}
