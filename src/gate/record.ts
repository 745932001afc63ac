import { z } from "zod";
import type { JudgeIdentity } from "../bundle/calibration.js";
import { asText } from "../conversation/chat-builder.js";
import { readShape } from "../conversation/shape.js";
import { InputError } from "../errors.js";
import type { AppliedCalibration } from "./calibration.js";
import type { Evidence } from "./evidence.js";
import type { Control } from "./options.js";
import type { Finding, Outcome, Verdict } from "./verdict.js";

export const RECORD_VERSION = 1;

/** What became of a proposal. `checked` is for `gate.check`, whose caller decides. */
export type Action = "checked" | "shadowed" | "passed" | "discarded" | "overridden" | "approved" | "held";

/** One line of the decision log. */
export interface DecisionRecord {
  version: typeof RECORD_VERSION;
  id: string;
  /** When it was logged, and the time that the check took for the present. */
  time: string;
  now: string;
  bundle?: { name: string; sha256: string };
  judge?: JudgeIdentity;
  preset?: "paper";
  control?: Control;
  /** The gate's option, where it was set. */
  threshold?: number;
  calibration?: AppliedCalibration;
  /** 1 for a step's first proposal. */
  attempt: number;
  outcome: Outcome;
  action: Action;
  findings: Finding[];
  notes: string[];
  /** The calls with their facts and probabilities: all that the decision rests on. */
  evidence: Evidence[];
  timings: Verdict["timings"];
}

/** The fields of the evidence that a finding can rest on. */
const GROUNDS: Record<Finding["source"], (keyof Evidence)[]> = {
  arguments: ["argumentProblem"],
  code: ["derived"],
  heuristic: ["suspicions"],
  judge: ["answers", "progress", "nextCall"],
  error: ["deriveFailure", "judgeFailure"],
  control: ["isPicked"],
};

const probability = z.number().min(0).max(1);
const probabilities = z.record(z.string(), probability);
const remark = z.looseObject({ id: z.string(), text: z.string() });
const cited = remark.extend({ lines: z.array(z.int()) });

/** Strict where a decision depends on it, so that a field lost to redaction or damage cannot turn into a pass. */
const decidable = z.looseObject({
  preset: z.literal("paper").optional(),
  threshold: probability.optional(),
  judge: z.looseObject({ model: z.string(), fingerprint: z.array(probability).optional() }).optional(),
  bundle: z.looseObject({ sha256: z.string() }).optional(),
  findings: z.array(z.looseObject({ source: z.enum(Object.keys(GROUNDS) as Finding["source"][]) })),
  evidence: z.array(
    z.looseObject({
      check: z.enum(["write", "handoff", "turn"]),
      index: z.int().nonnegative().optional(),
      call: z.looseObject({ id: z.string(), name: z.string() }).optional(),
      argumentProblem: remark.optional(),
      suspicions: z.array(remark).optional(),
      derived: z.looseObject({ facts: z.array(z.string()), violations: z.array(cited) }).optional(),
      deriveFailure: z.string().optional(),
      judgeFailure: z.string().optional(),
      givesUp: probability.optional(),
      answers: z.array(cited.extend({ badIf: z.enum(["yes", "no"]), probability })).optional(),
      progress: z.object({ problems: probabilities, resolved: probability, settled: probabilities }).optional(),
      nextCall: probabilities.optional(),
    }),
  ),
});

export function readRecord(value: unknown): DecisionRecord {
  const { version } = Object(value);
  if (version !== RECORD_VERSION)
    throw new InputError(`record.version: this kevgate reads version ${RECORD_VERSION}, not ${asText(version)}`);
  const { findings, evidence } = readShape(decidable, value, "record");
  for (const { source } of findings) {
    if (evidence.some((each) => GROUNDS[source].some((field) => each[field] !== undefined))) continue;
    throw new InputError(
      `record.evidence: the grounds of its "${source}" finding are gone, so it cannot be decided again`,
    );
  }
  return value as DecisionRecord;
}
