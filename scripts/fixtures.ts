// What several benchmarks make up.
import { createHash } from "node:crypto";
import type { Judge } from "../src/index.js";

export const many = <T>(count: number, make: (n: number) => T): T[] => Array.from({ length: count }, (_, n) => make(n));

/** The nth of the look-ups that lengthen a conversation at the returns desk. */
export function orderLookUp(n: number): {
  question: string;
  args: { order_id: string };
  result: string;
  answer: string;
} {
  const order_id = `T-${1000 + n}`;
  return {
    question: `Could you tell me what happened to order ${order_id}?`,
    args: { order_id },
    result: JSON.stringify({ order_id, item: "camping stove", price: 60 + n, delivered: "2026-02-20", opened: false }),
    answer: `Order ${order_id}, a camping stove, was delivered on 20 February.`,
  };
}

const noise = (text: string): number => createHash("sha256").update(text).digest().readUInt32BE() / 2 ** 32;

/** It answers at once, has room for any state, and its noise spreads over all thresholds. */
export const judge: Judge = {
  info: { model: "noise", contextTokens: 2 ** 24 },
  prefetch: async () => {},
  ask: async ({ state, questions }) => {
    const seed = noise(String(state));
    const answers = Object.keys(questions).map((id) => [id, { type: "noul", noul: noise(`${seed} ${id}`) }]);
    return { answers: Object.fromEntries(answers) };
  },
};
