import { shorten, word } from "./quote.js";
import type { CallVerdict, Finding } from "./verdict.js";

const OPENING = "Your last message was held by a policy check. None of its calls ran, and the user has not seen it.";
const WAYS_ON =
  "Go on in one of three ways: correct the call; ask the user for what is missing; or explain to the user why this " +
  "cannot be done. If you are sure that the call is right, send it again unchanged.";
const AFTER_ERROR = "Send the call again, or tell the user that this cannot be done at the moment.";

function describe({ source, text, policyLines }: Finding): string[] {
  // The cause of a failure is the operator's business, and the agent might pass it on to the user.
  if (source === "error") return ["- The check could not be completed."];
  const cited = policyLines.map(({ line, text }) => `  Policy line ${line}${text ? `: ${text}` : ""}`);
  return [`- ${text.replace(/\s+/g, " ")}`, ...cited];
}

export function feedbackFor(calls: readonly CallVerdict[]): string {
  const held = calls.filter(({ outcome }) => outcome !== "pass");
  if (held.length === 0) return "";
  const sections = held.map(({ tool, index, findings }) => {
    const heading = `${word(shorten(tool, 80))}${calls.length > 1 ? ` (call ${index + 1})` : ""}:`;
    return [heading, ...findings.flatMap(describe)].join("\n");
  });
  return [OPENING, ...sections, held.some(({ outcome }) => outcome === "flag") ? WAYS_ON : AFTER_ERROR].join("\n\n");
}
