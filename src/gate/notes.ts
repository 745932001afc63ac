import { shorten } from "../text.js";
import { entryFor } from "./calibration.js";
import type { DecisionContext } from "./decide.js";
import type { Evidence } from "./evidence.js";
import { DEFAULT_THRESHOLD } from "./questions.js";
import { word } from "./quote.js";
import { listedName } from "./roles.js";

function noteOnCalibration(
  { call, answers, progress }: Evidence,
  name: string,
  { bundle, judgeName, threshold }: DecisionContext,
): string | undefined {
  const calibration = bundle?.calibration;
  const tool = listedName(call?.name ?? "", bundle);
  const uncovered = answers
    ? answers.filter(({ id }) => !entryFor(bundle, tool, id))
    : progress && bundle?.checklist?.steps.filter((step) => !calibration?.steps.some(({ id }) => id === step.id));
  if (!uncovered?.length) return undefined;
  const effect = answers
    ? `the threshold is ${threshold ?? `the default, ${DEFAULT_THRESHOLD}`}`
    : "no recorded hand-off has tested the steps";
  if (!calibration) return `There is no calibration for ${judgeName}: ${effect}.`;
  const ids = uncovered.map(({ id }) => id).join(", ");
  return `The calibration for ${judgeName} does not cover ${ids} of ${answers ? name : "the checklist"}: ${effect}.`;
}

/** What limits a verdict, for the operator. */
export function notesOn(evidence: Evidence, context: DecisionContext): string[] {
  const { bundle, preset, judgeName } = context;
  const { check, call, deriveFailure, judgeFailure, state } = evidence;
  const name = word(shorten(call?.name ?? "", 80));
  const isUnlisted = check === "write" && call && bundle && !bundle.writes.has(listedName(call.name, bundle));
  const notes = [
    isUnlisted && `The bundle does not list ${name} as a write, so it got only the checks that need no policy.`,
    bundle?.untested?.includes(listedName(call?.name ?? "", bundle)) &&
      `No recorded call has tested the checks of ${name}: run them in shadow mode first.`,
    deriveFailure !== undefined &&
      preset === "paper" &&
      `The derive code of ${name} failed, which the paper preset ignores: ${deriveFailure}`,
    judgeFailure !== undefined &&
      check !== "write" &&
      `The judge failed, so this ${call ? "hand-off" : "reply"} goes through unchecked: ${judgeFailure}`,
    noteOnCalibration(evidence, name, context),
    state?.leftOut &&
      "The conversation is longer than the judge's context, so the judge did not see its oldest bulky results.",
    state?.isPastValidatedLength && `The state is longer than the length on which ${judgeName} was validated.`,
  ];
  return notes.filter((note) => typeof note === "string");
}
