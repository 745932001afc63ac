import { shorten } from "../text.js";
import { REQUESTED_ACTION } from "./checks/built-in-questions.js";
import { word } from "./quote.js";
import type { CallVerdict, Finding } from "./verdict.js";

const HELD_CALLS = "Your last message was held by a policy check. None of its calls ran, and the user has not seen it.";
const HELD_TEXT = "[An automatic check, not the user] Your last message was held, and the user has not seen it.";

const WAYS_ON =
  "Go on in one of three ways: correct the call; ask the user for what is missing; or explain to the user why this " +
  "cannot be done. If you are sure that the call is right, send it again unchanged.";
const ONLY_AS_ASKED = "Do only what the user asked for, or what a tool's error requires.";
const AFTER_ERROR = "Send the call again, or tell the user that this cannot be done at the moment.";
const ESCALATED =
  "It has been held before, so do not make this call again. Answer the user: say what stands in the way, or ask for what is missing.";
const OPEN_STEPS = "Go through the open steps with the user before you hand over or give up.";
const MAKE_THE_CALL = "Make that call now. Do not ask the user first.";

function describe({ source, text, policyLines }: Finding): string[] {
  // The cause of a failure is the operator's business, and the agent might pass it on to the user.
  if (source === "error") return ["- The check could not be completed."];
  const cited = policyLines.map(({ line, text }) => `  Policy line ${line}${text ? `: ${text}` : ""}`);
  return [`- ${text.replace(/\s+/g, " ")}`, ...cited];
}

function waysOn({ check, outcome, findings }: CallVerdict, isEscalated: boolean): string[] {
  if (check !== "write") return [check === "handoff" ? OPEN_STEPS : MAKE_THE_CALL];
  if (isEscalated) return [ESCALATED];
  if (outcome === "error") return [AFTER_ERROR];
  return findings.some(({ id }) => id === REQUESTED_ACTION.id) ? [ONLY_AS_ASKED, WAYS_ON] : [WAYS_ON];
}

/** `isEscalated` is for a step whose writes have been held before. */
export function feedbackFor(calls: readonly CallVerdict[], isEscalated = false): string {
  const held = calls.filter(({ outcome }) => outcome !== "pass");
  if (held.length === 0) return "";
  const sections = held.map(({ check, tool, index = 0, findings }) => {
    const name =
      tool === undefined ? "Your reply" : word(shorten(tool, 80)) + (calls.length > 1 ? ` (call ${index + 1})` : "");
    return [
      check === "handoff" ? `${name} comes too early. Still open:` : `${name}:`,
      ...findings.flatMap(describe),
    ].join("\n");
  });
  const advice = new Set(held.flatMap((call) => waysOn(call, isEscalated)));
  if (advice.has(WAYS_ON)) advice.delete(AFTER_ERROR);
  return [held[0]?.tool === undefined ? HELD_TEXT : HELD_CALLS, ...sections, [...advice].join(" ")].join("\n\n");
}
