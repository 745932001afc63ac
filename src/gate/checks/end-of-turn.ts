import { callsOf } from "../../conversation/message.js";
import type { Examination, JudgeEvidence } from "../examination.js";
import { probabilitiesOf } from "../questions.js";
import { word } from "../quote.js";
import { renderReply } from "../state/render.js";

export interface TurnEvidence extends JudgeEvidence {
  /** For each tool, the probability that the agent should call it now. */
  nextCall?: Record<string, number>;
}

const NONE = "none of them";
const CONFIDENT = 0.6;
const QUESTION =
  "A tool's error said what must be done first. Which tool should the agent call now, instead of replying?";

/** Asks whether the agent stops short of something that a tool's error told it to do. */
export async function examineTurn(examination: Examination): Promise<TurnEvidence> {
  const { step, proposal } = examination;
  const tools = [...new Set(step.tools()?.keys() ?? callsOf(step.history()).map(({ name }) => name))];
  const options = [...tools.map(word), NONE];
  const criteria = Object.fromEntries(options.map((option) => [option, null]));
  return examination.ask(
    renderReply(proposal),
    { next_call: { type: "choice", instructions: QUESTION, criteria } },
    undefined,
    (answers) => {
      const probabilities = probabilitiesOf(answers, "next_call", options);
      return { nextCall: Object.fromEntries(tools.map((tool) => [tool, probabilities[word(tool)] as number])) };
    },
  );
}

export function skippedCall({ nextCall = {} }: TurnEvidence): [tool: string, probability: number] | undefined {
  return Object.entries(nextCall).find(([, probability]) => probability >= CONFIDENT);
}
