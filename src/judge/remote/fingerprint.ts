import type { Judge, Question } from "../judge.js";

const STATE = "A customer wrote on Tuesday about a parcel. The agent replied, and then it was late.";
/** Nothing settles these, so two models seldom agree on them all. Stored fingerprints depend on every word. */
const QUESTIONS = [
  "Is the customer annoyed?",
  "Was it the parcel that was late?",
  "Did the agent apologise?",
  "Is the parcel worth more than fifty dollars?",
  "Will the customer write again?",
  "Was it raining?",
].map((instructions, index): [string, Question] => [`probe_${index}`, { type: "noul", instructions }]);

export async function fingerprintOf(server: Pick<Judge, "ask">, signal?: AbortSignal): Promise<number[]> {
  const { answers } = await server.ask({ state: STATE, questions: Object.fromEntries(QUESTIONS) }, { signal });
  return QUESTIONS.map(([id]) => Object(answers[id]).noul);
}
