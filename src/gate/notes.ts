import type { DecisionContext } from "./decide.js";
import type { Evidence } from "./evidence.js";
import { DEFAULT_THRESHOLD } from "./questions.js";
import { shorten, word } from "./quote.js";
import { listedName } from "./roles.js";

/** What limits a verdict, for the operator. */
export function notesOn(evidence: Evidence, { bundle, preset, judgeName, threshold }: DecisionContext): string[] {
  const { check, call, deriveFailure, judgeFailure, answers, state } = evidence;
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
    answers &&
      `There is no calibration for ${judgeName}: the threshold is ${threshold ?? `the default, ${DEFAULT_THRESHOLD}`}.`,
    state?.leftOut &&
      "The conversation is longer than the judge's context, so the judge did not see its oldest bulky results.",
    state?.isPastValidatedLength && `The state is longer than the length on which ${judgeName} was validated.`,
  ];
  return notes.filter((note) => typeof note === "string");
}
