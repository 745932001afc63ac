import type { Finding, Outcome } from "../../../gate/verdict.js";
import { percent } from "../../figures.js";
import type { Kind, Label, Rate } from "../../replay/result.js";

export const LABEL_NAMES: Record<Label, string> = {
  wrong: "Wrong",
  right: "Right",
  rejected: "Rejected",
  unlabelled: "Unlabelled",
};

/** What it means to flag a call with each label, in the order that the page shows them. */
export const FLAGGED_NAMES: Record<Label, string> = {
  wrong: "Wrong, caught",
  right: "Right, yet flagged",
  rejected: "Rejected, pre-empted",
  unlabelled: "Unlabelled, flagged",
};

export const KIND_NAMES: Record<Kind, string> = {
  writes: "Writes",
  handoffs: "Hand-offs to a person",
  giveUps: "Replies that may give up",
  turns: "Replies after a tool's error",
};

export const OUTCOME_NAMES: Record<Outcome, string> = { flag: "Flagged", pass: "Passed", error: "Could not check" };

export const SOURCE_NAMES: Record<Finding["source"], string> = {
  arguments: "Arguments",
  code: "Code",
  heuristic: "Heuristic",
  judge: "Judge",
  error: "Error",
  control: "Control",
};

export const number = (value: number, digits = 1): string =>
  value.toLocaleString("en", { maximumFractionDigits: digits });

export const outOf = ({ flagged, total }: Rate): string => `${number(flagged)} of ${number(total)}`;

/** A threshold, as the certainty that it asks of the judge. */
export const certainty = (threshold: number): string => percent(1 - threshold, 2);

export const idOfCheck = (check: string): string => check.slice(check.indexOf(":") + 1);
