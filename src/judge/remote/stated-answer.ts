import { YES_NO } from "../format/question-text.js";

const THINKING = /^.*(?:<\/(?:think|thinking|thought|reasoning)>|\[\/THINK\]|<\|channel\|>final<\|message\|>)/s;
const OPEN_THINKING = /<(?:think|thinking|thought|reasoning)>|\[THINK\]|<\|channel\|>/;

const MARKUP = /(?:[\s*_#`"'([$]|\\boxed\{){0,12}/.source;
const LEAD_IN = /(?:(?:\w+,? )?the )?(?:final |correct )?answer(?: is)?[*_]*:?|option |and |or /.source;
/** What sets a label apart, so that "No one asked" and "A refund is due" are no answers. */
const LABEL_END = /[*_`"'\]}$]*(?:[ \t\r]*(?:$|\n|[–—(])| - |[.,:;!)](?!\w))/.source;
const STATEMENT = new RegExp(`^(${MARKUP}(?:(?:${LEAD_IN})${MARKUP})?)([a-z]+)${LABEL_END}`, "i");

export interface StatedAnswer {
  label: string;
  /** The reply from the label on. */
  tail: string;
}

/** The label that opens or closes a reply, after any thinking. Undefined if there is none, or another is stated too. */
export function statedAnswer(
  reply: { text: string; isCut: boolean },
  labels: readonly string[],
): StatedAnswer | undefined {
  const text = reply.text.replace(THINKING, "").trim();
  if (OPEN_THINKING.test(text)) return undefined;
  const statedIn = (part: string): StatedAnswer[] => {
    const [, before = "", word = ""] = STATEMENT.exec(part) ?? [];
    const label = labelOf(word, labels);
    return label ? [{ label, tail: part.slice(before.length) }] : [];
  };
  const last = (separator: RegExp): string => text.split(separator).findLast((part) => /\w/.test(part)) ?? "";
  const [answer] = (reply.isCut ? [text] : [text, last(/\n/), last(/(?<=[.!]) /)]).flatMap(statedIn);
  const everywhere = text.split(/(?<=[\n.,;!])/).flatMap(statedIn);
  return everywhere.every(({ label }) => label === answer?.label) ? answer : undefined;
}

/** Yes and No count in any case. A letter does not, as "a" is a word. */
export function labelOf(word: string, labels: readonly string[]): string | undefined {
  return labels.find((label) => label === word || (labels === YES_NO && label.toLowerCase() === word.toLowerCase()));
}
