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
/** A coin gets 15 of 16 right once in 3,900 tries. */
const TOLERATED_MISSES = 1;

export interface ObviousAnswer {
  state: string;
  question: string;
  expected: boolean;
  /** Of yes. */
  probability: number;
  right: boolean;
}

export async function askObviousQuestions(judge: Judge): Promise<{ passed: boolean; answers: ObviousAnswer[] }> {
  const questions = Object.fromEntries(
    QUESTIONS.map(([instructions]) => [instructions, { type: "noul", instructions } as const]),
  );
  const answers: ObviousAnswer[] = [];
  for (const [index, state] of STATES.entries()) {
    const response = await judge.ask({ state, questions });
    for (const [question, trueOf] of QUESTIONS) {
      const { noul: probability } = response.answers[question] as { noul: number };
      const expected = trueOf === index;
      answers.push({ state, question, expected, probability, right: expected ? probability > 0.5 : probability < 0.5 });
    }
  }
  return { passed: answers.filter(({ right }) => !right).length <= TOLERATED_MISSES, answers };
}
