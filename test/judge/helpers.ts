import { onTestFinished } from "vitest";
import { openUntriedJudge } from "../../src/judge/native-judge.js";

/** A judge that is closed when the test ends, and that leaves nothing in the user's cache folder. */
export async function testJudge(options, tuning?) {
  const judge = await openUntriedJudge({ diskCache: false, contextTokens: 4096, ...options }, tuning);
  onTestFinished(() => judge.close());
  return judge;
}

export function probabilitiesOf({ answers }) {
  return Object.keys(answers)
    .sort()
    .flatMap(
      (id) =>
        answers[id].noul ??
        Object.keys(answers[id].probabilities)
          .sort()
          .map((name) => answers[id].probabilities[name]),
    );
}

export function largestGap(a, b) {
  if (a.length !== b.length || a.length === 0) throw new Error(`cannot compare ${a.length} values with ${b.length}`);
  return Math.max(...a.map((value, i) => Math.abs(value - b[i])));
}

const WORDS =
  "order refund late box blue seat gate card twice agent ticket north cold paid open wrong size 17 2031".split(" ");

/** Lines of words, the same for the same seed. */
export function prose(seed, characters) {
  let state = seed + 1;
  let text = "";
  while (text.length < characters) {
    state = (state * 48271) % 2147483647;
    text += WORDS[state % WORDS.length] + (state % 7 === 0 ? "\n" : " ");
  }
  return text.slice(0, characters);
}

/** All three types, of different lengths. */
export function mixedQuestions(count, seed = 0) {
  const question = (i) => {
    const instructions = `${prose(seed + i, 8 + ((i * 13) % 50)).trim()}?`;
    if (i % 3 === 0) return { type: "noul", instructions };
    if (i % 3 === 1)
      return { type: "choice", instructions, criteria: { keep: "leave it", swap: null, drop: prose(i, 12) } };
    return { type: "score", instructions, criteria: ["low", "middling", "high", "severe"] };
  };
  return Object.fromEntries(Array.from({ length: count }, (_, i) => [`q${i}`, question(i)]));
}
