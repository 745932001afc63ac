import { LRUCache } from "lru-cache";
import { concat } from "../tokens.js";

type Tokenize = (texts: string[]) => Promise<Int32Array[]>;

const BUDGET_BYTES = 32 * 2 ** 20;
const ENTRY_BYTES = 256;

/** Under the Qwen2 word split, no token spans a newline and a visible character after it. */
const SAFE_CUT = /(?<=\n)(?=[!-~])/;

/** Tokenizes each line once, so that a growing conversation costs only what is new. Valid for that word split only. */
export function lineTokenizer(tokenizeLines: Tokenize): { tokenize: Tokenize; clearCache(): void } {
  const known = new LRUCache<string, Int32Array>({
    maxSize: BUDGET_BYTES,
    sizeCalculation: (tokens, line) => ENTRY_BYTES + tokens.byteLength + 2 * line.length,
  });
  const tokenize: Tokenize = async (texts) => {
    const split = texts.map((text) => text.split(SAFE_CUT));
    const tokensOf = new Map(split.flat().map((line) => [line, known.get(line)]));
    const unknown = [...tokensOf.keys()].filter((line) => !tokensOf.get(line));
    for (const [i, tokens] of (unknown.length > 0 ? await tokenizeLines(unknown) : []).entries()) {
      const line = unknown[i] as string;
      tokensOf.set(line, tokens);
      known.set(structuredClone(line), tokens); // a slice would keep its whole text alive
    }
    return split.map((lines) => concat(lines.map((line) => tokensOf.get(line) as Int32Array)));
  };
  return { tokenize, clearCache: () => known.clear() };
}
