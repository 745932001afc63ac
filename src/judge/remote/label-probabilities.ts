import { softmax } from "../format/answers.js";
import { LETTERS } from "../format/question-text.js";
import type { Token } from "./chat-client.js";
import { labelOf, type StatedAnswer } from "./stated-answer.js";

/** In the order of `labels`: by the alternatives to the answer's token, or where there are none, all on the answer. */
export function labelProbabilities(
  answer: StatedAnswer,
  labels: readonly string[],
  tokens: readonly Token[],
): number[] {
  const chosen = firstTokenOf(answer.tail, tokens);
  // Among labels of two letters, a token "A" could be the start of "AB".
  if (!chosen || labels.length > LETTERS.length || labelOf(lettersOf(chosen.token), labels) !== answer.label)
    return labels.map((label) => Number(label === answer.label));

  const top = chosen.top_logprobs ?? [];
  const listed = (top.some(({ token }) => token === chosen.token) ? top : [...top, chosen]).map(
    ({ token, logprob }) => ({
      label: labelOf(lettersOf(token), labels),
      logprob,
    }),
  );
  // Unlisted labels get as much as they could have together, so that a short list cannot pass for certainty.
  const unlisted = labels.filter((label) => !listed.some((entry) => entry.label === label));
  const left = listed.reduce((rest, { logprob }) => rest - Math.exp(logprob), 1);
  const most = Math.min(
    Math.log(Math.max(left / unlisted.length, Number.MIN_VALUE)),
    ...listed.map(({ logprob }) => logprob),
  );
  const entries = [...listed.filter(({ label }) => label), ...unlisted.map((label) => ({ label, logprob: most }))];
  const shares = softmax(entries.map(({ logprob }) => logprob));
  return labels.map((label) => shares.reduce((sum, share, i) => (entries[i]?.label === label ? sum + share : sum), 0));
}

/** Works back from the end, since tokens of thinking may come first. */
function firstTokenOf(tail: string, tokens: readonly Token[]): Token | undefined {
  let rest = lettersOf(tail);
  for (const token of tokens.toReversed()) {
    const letters = lettersOf(token.token);
    if (!rest.endsWith(letters)) return undefined;
    rest = rest.slice(0, rest.length - letters.length);
    if (rest === "") return token;
  }
  return undefined;
}

/** Servers differ in how they write spaces, parts of a character and control tokens, but agree on plain letters. */
function lettersOf(text: string): string {
  return text.replace(/^<.*>$|^bytes:|\\x[0-9a-f]{2}|[^a-z]/gi, "");
}
