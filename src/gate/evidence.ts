import { createHash } from "node:crypto";
import type { Checklist } from "../bundle/bundle.js";
import type { ToolCall } from "../conversation/message.js";
import { examineTurn, type TurnEvidence } from "./checks/end-of-turn.js";
import { examineHandoff, type HandoffEvidence } from "./checks/handoff.js";
import { examineWrite, type WriteEvidence } from "./checks/write.js";
import type { Examination } from "./examination.js";
import { isBlind } from "./options.js";
import type { Subject } from "./trigger.js";

/** All that was learnt about one subject. It is plain data, so a decision can be made again without code or model. */
export type Evidence = Subject & WriteEvidence & HandoffEvidence & TurnEvidence;

/** `attempt` counts from 0. */
export async function gatherEvidence(
  subjects: readonly Subject[],
  attempt: number,
  examination: Examination,
): Promise<Evidence[]> {
  const evidence: Evidence[] = [];
  // One at a time, so that a judge with a cache reads the conversation once.
  for (const subject of subjects) evidence.push({ ...subject, ...(await examine(subject, attempt, examination)) });
  return evidence;
}

async function examine(
  { check, call, index = 0 }: Subject,
  attempt: number,
  examination: Examination,
): Promise<Partial<Evidence>> {
  const { control, bundle } = examination.checkers;
  if (check === "turn") return examineTurn(examination);
  if (check === "handoff") return examineHandoff(call, bundle?.checklist as Checklist, examination);
  if (!isBlind(control)) return examineWrite(call as ToolCall, index, examination);
  if (control === "flag-once") return { isPicked: attempt === 0 };
  // Drawn from the decision itself, so that the order in which conversations run changes nothing.
  const decision = JSON.stringify([control.seed, examination.step.history(), call, index, attempt]);
  return { isPicked: createHash("sha256").update(decision).digest().readUInt32BE() / 2 ** 32 < control.random };
}
