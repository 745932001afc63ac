import { setImmediate } from "node:timers/promises";
import type { BundleQuestion } from "../../bundle/bundle.js";
import type { AgentMessage, ToolCall } from "../../conversation/message.js";
import { undeclaredArguments } from "../../conversation/tools.js";
import { InputError, messageOf } from "../../errors.js";
import type { DeriveInput } from "../../sandbox/derive.js";
import type { DeriveOutput } from "../../sandbox/output.js";
import { entryFor } from "../calibration.js";
import type { Examination, JudgeEvidence } from "../examination.js";
import { isEnabled } from "../options.js";
import { mustGiveWay } from "../pace.js";
import { type AnsweredQuestion, fillPlaceholders, noulQuestions, probabilityOfYes } from "../questions.js";
import { listedName, roleOf } from "../roles.js";
import { renderProposal } from "../state/render.js";
import type { Checkers } from "../step.js";
import { type ArgumentProblem, checkArguments } from "./arguments.js";
import { INTENT, REQUESTED_ACTION } from "./built-in-questions.js";
import { deriveInput, runDerive } from "./derive.js";
import { checkGrounding, checkRepeat, type Suspicion } from "./heuristics.js";

export interface WriteEvidence extends JudgeEvidence {
  argumentProblem?: ArgumentProblem;
  suspicions?: Suspicion[];
  derived?: DeriveOutput;
  deriveFailure?: string;
  answers?: readonly AnsweredQuestion[];
  /** An experiment's control flags this write without having looked at it. */
  isPicked?: boolean;
}

/** The argument check, the heuristics, the derive code and then the judge, on one write. */
export async function examineWrite(call: ToolCall, index: number, examination: Examination): Promise<WriteEvidence> {
  while (mustGiveWay()) await setImmediate();
  const { step, proposal, checkers } = examination;
  const { bundle, sandbox, judge, preset, control } = checkers;
  const usesCode = control !== "judge-only";
  const argumentProblem = checkArguments(call, usesCode && preset !== "paper" ? step.tools() : undefined);
  if (argumentProblem) return { argumentProblem };
  const name = listedName(call.name, bundle);
  const tool = bundle?.writes.get(name);
  const [missing] = undeclaredArguments(tool?.arguments ?? [], step.tools()?.get(call.name)?.schema ?? {});
  if (missing) throw new InputError(`tools: ${call.name} has no argument "${missing}", which the bundle relies on`);
  const questions = judge ? fillPlaceholders(questionsFor(name, checkers), call, step.now()) : [];

  // The code runs on its own thread, so the judge and the heuristics start meanwhile.
  const input = (): DeriveInput => deriveInput(proposal.calls, index, step.history(), step.now(), bundle);
  const deriving = tool?.code.length && sandbox && runDerive(sandbox, tool, input(), step.signal);
  const derived =
    deriving &&
    examination.timed("deriveMs", deriving).then(
      (derived) => ({ derived }),
      (error) => ({ deriveFailure: messageOf(error) }),
    );
  if (questions.length > 0 && !checkers.skipJudgeWhenFlagged) void step.readAhead();
  const evidence: WriteEvidence = {
    suspicions: usesCode ? await suspicionsOf(call, index, examination) : [],
    ...(await derived),
  };
  if (!usesCode && evidence.derived) evidence.derived.violations = [];

  // Questions lean on the facts, so answers without them would mislead.
  if (evidence.deriveFailure !== undefined && preset !== "paper") return evidence;
  if (questions.length === 0 || (checkers.skipJudgeWhenFlagged && evidence.derived?.violations.length)) return evidence;
  const ending = renderProposal(proposal, call, evidence.derived?.facts ?? [], step.now());
  const asked = await examination.ask(ending, noulQuestions(questions), call, (answers) => ({
    answers: questions.map((question) => ({ ...question, probability: probabilityOfYes(answers, question.id) })),
  }));
  return { ...evidence, ...asked };
}

function questionsFor(tool: string, checkers: Checkers): BundleQuestion[] {
  const { bundle } = checkers;
  const own =
    bundle?.writes.get(tool)?.questions ?? (isEnabled("requested-action", checkers) ? [REQUESTED_ACTION] : []);
  return [...own, ...(isEnabled("intent", checkers) ? INTENT : [])].filter(
    ({ id }) => !entryFor(bundle, tool, id)?.dropped,
  );
}

async function suspicionsOf(
  call: ToolCall,
  index: number,
  { step, proposal, checkers }: Examination,
): Promise<Suspicion[]> {
  const isWrite = ({ name }: ToolCall): boolean => roleOf(name, step, checkers) === "write";
  const before: AgentMessage = { ...proposal, calls: proposal.calls.slice(0, index) };
  return [
    ...(isEnabled("grounding", checkers)
      ? await checkGrounding(call, step.history(), checkers.bundle?.policy?.lines ?? [])
      : []),
    ...(isEnabled("repeat", checkers) ? checkRepeat(call, [...step.turn(), before], isWrite) : []),
  ];
}
