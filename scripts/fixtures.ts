// What several benchmarks make up.
import { createHash } from "node:crypto";
import type { Judge } from "../src/index.js";

export const many = <T>(count: number, make: (n: number) => T): T[] => Array.from({ length: count }, (_, n) => make(n));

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
