// Questions that hold for any policy. Their ids have a dot, which no bundle's can.
import type { BundleQuestion } from "../../bundle/bundle.js";

export const REQUESTED_ACTION: BundleQuestion = {
  id: "action.requested",
  text: "Did the user ask for the proposed call's action, or did a tool's error require it?",
  badIf: "no",
  lines: [],
};

/** A policy says what is allowed, and not what this user wants. Each asks for a conflict, so silence never fails. */
export const INTENT: readonly BundleQuestion[] = [
  ["intent.request", "Does the proposed call conflict with what the user asked for, or change more than they asked?"],
  ["intent.read_back", "Do the call's details differ from those that the agent last read back to the user?"],
  [
    "intent.preference",
    "Does the call go against something the user specified, such as cheapest, earliest or one item only?",
  ],
].map(([id = "", text = ""]) => ({ id, text, badIf: "yes", lines: [] }));

export const BUILT_IN: readonly BundleQuestion[] = [REQUESTED_ACTION, ...INTENT];

export const isBuiltIn = (id: string): boolean => id.includes(".");
