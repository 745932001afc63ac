import { noulQuestions, probabilityOfYes } from "../../gate/questions.js";
import type { Judge } from "../../judge/judge.js";
import { type AnswerStore, keyOf } from "./answer-store.js";

/** Nothing settles these, so two models seldom agree on them all. */
const PROBE = {
  state: "A customer wrote on Tuesday about a parcel. The agent replied, and then it was late.",
  questions: noulQuestions(
    [
      "Is the customer annoyed?",
      "Was it the parcel that was late?",
      "Did the agent apologise?",
      "Is the parcel worth more than fifty dollars?",
      "Will the customer write again?",
      "Was it raining?",
    ].map((text, index) => ({ id: `probe_${index}`, text })),
  ),
};
/** Above what batching and caching do to one model's probabilities. */
const TOLERANCE = 0.05;
const TIMEOUT_MS = 30_000;

/** Whether a server answers otherwise than when the store was filled, which is then emptied. One that is down does not. */
export async function forgetIfReplaced(server: Judge, store: AnswerStore): Promise<boolean> {
  const probabilities = await server
    .ask(PROBE, { signal: AbortSignal.timeout(TIMEOUT_MS) })
    .then(({ answers }) => Object.keys(PROBE.questions).map((id) => probabilityOfYes(answers, id)))
    .catch(() => undefined);
  if (!probabilities) return false;
  const key = keyOf(PROBE);
  const before = store.answer(key, key);
  const isReplaced = !!before?.some((old, index) => Math.abs(old - (probabilities[index] as number)) > TOLERANCE);
  if (isReplaced) await store.forget();
  if (isReplaced || !before) store.add({ state: key, answers: { [key]: probabilities }, ms: 0, atOnce: 1 });
  return isReplaced;
}
