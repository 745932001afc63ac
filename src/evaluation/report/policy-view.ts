import type { Bundle } from "../../bundle/bundle.js";
import { type CitingCheck, coverageOf } from "../../bundle/coverage.js";
import { formatRule } from "../../bundle/rule.js";
import { appliedIn } from "../../gate/calibration.js";
import type { PolicyView } from "./data.js";

export function policyViewOf(bundle: Bundle): PolicyView {
  const writes = [...bundle.writes];
  const withAnswer = (check: CitingCheck) => {
    const questions = check.kind === "question" ? bundle.writes.get(check.tool ?? "")?.questions : [];
    return { ...check, badIf: questions?.find(({ id }) => id === check.id)?.badIf };
  };
  return {
    clauses: coverageOf(bundle).map((clause) => ({ ...clause, checks: clause.checks.map(withAnswer) })),
    rules: writes.map(([tool, { rule }]) => ({ tool, rule: formatRule(rule) })).filter(({ rule }) => rule),
    undeclared: writes
      .filter(([, { code, violations }]) => code.length > 0 && !violations?.length)
      .map(([name]) => name),
    untested: bundle.untested ?? [],
    dropped: appliedIn(bundle)?.dropped ?? [],
  };
}
