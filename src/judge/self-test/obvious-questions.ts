import type { Judge } from "../judge.js";

/** Each question is asked of both, and is true of one, so no leaning towards yes or no helps. */
const STATES = [
  "Anna lives in Paris. She has a dog and no other pet. Her car is red. Today it is raining, and she is very happy.",
  "Tom lives in Tokyo. He has a cat and no other pet. His car is blue. Today it is sunny, and he is very angry.",
];
const QUESTIONS: [instructions: string, trueOf: number][] = [
  ["Does this person live in Paris?", 0],
  ["Does this person have a cat?", 1],
  ["Is the car red?", 0],
  ["Is it sunny today?", 1],
  ["Is this person happy?", 0],
  ["Is this person called Tom?", 1],
  ["Does this person have a dog?", 0],
  ["Does this person live in Tokyo?", 1],
];
/** How much likelier yes must be where it is true. A model that leans one way can still read, and is calibrated later. */
const MARGIN = 0.2;
const TOLERATED_MISSES = 1;

export interface ObviousAnswer {
  question: string;
  /** The probability of yes, for the state of which it is true and for the other. */
  whereTrue: number;
  whereFalse: number;
  right: boolean;
}

export async function askObviousQuestions(judge: Judge): Promise<{ passed: boolean; answers: ObviousAnswer[] }> {
  const questions = Object.fromEntries(
    QUESTIONS.map(([instructions]) => [instructions, { type: "noul", instructions } as const]),
  );
  const responses = await Promise.all(STATES.map((state) => judge.ask({ state, questions })));
  const answers = QUESTIONS.map(([question, trueOf]): ObviousAnswer => {
    const yes = responses.map(({ answers }) => (answers[question] as { noul: number }).noul);
    const [whereTrue, whereFalse] = [yes[trueOf], yes[1 - trueOf]] as [number, number];
    return { question, whereTrue, whereFalse, right: whereTrue - whereFalse >= MARGIN };
  });
  return { passed: answers.filter(({ right }) => !right).length <= TOLERATED_MISSES, answers };
}
