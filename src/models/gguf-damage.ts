import { stat } from "node:fs/promises";
import { GGMLQuantizationType, gguf } from "@huggingface/gguf";
import { messageOf } from "../errors.js";

/** A rarer type is taken to need at least one. */
const BITS_PER_VALUE: Record<string, number> = {
  ...{ F32: 32, F16: 16, BF16: 16, Q8_0: 8.5, Q5_1: 6, Q5_0: 5.5, Q4_1: 5, Q4_0: 4.5 },
  ...{ Q6_K: 6.5625, Q5_K: 5.5, Q4_K: 4.5, Q3_K: 3.4375, Q2_K: 2.625, IQ4_NL: 4.5, IQ4_XS: 4.25, MXFP4: 4.25 },
};

/** What shows to be wrong with a GGUF file without a hash, as the end of a sentence. It needs no native code. */
export async function ggufDamage(path: string): Promise<string | undefined> {
  const { size } = await stat(path);
  const header = await gguf(path, { allowLocalFile: true }).catch(messageOf);
  if (typeof header === "string") return `is not a GGUF file, or its header is damaged (${header})`;
  const end = header.tensorInfos.reduce((furthest, { offset, shape, dtype }) => {
    const values = Number(shape.reduce((count, length) => count * length, 1n));
    return Math.max(furthest, Number(offset) + (values * (BITS_PER_VALUE[GGMLQuantizationType[dtype]] ?? 1)) / 8);
  }, 0);
  const needed = Number(header.tensorDataOffset) + Math.ceil(end);
  if (needed > size) return `is cut short: it has ${size} bytes, and its header describes ${needed}`;
  return header.tensorInfos.length === 0 ? "holds no weights" : undefined;
}
