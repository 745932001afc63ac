// Apart from the input, so that the worker starts without loading zod.
import { z } from "zod";

const sentence = z.string().min(1);

export const deriveOutput = z.strictObject({
  facts: z.array(sentence).default([]),
  violations: z.array(z.strictObject({ id: sentence, text: sentence, lines: z.array(z.int().positive()).default([]) })),
});

export type DeriveOutput = z.output<typeof deriveOutput>;
