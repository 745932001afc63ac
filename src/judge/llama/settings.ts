import type { ContextSettings } from "./addon.js";

export const BACKENDS = ["cpu", "cuda", "metal", "vulkan"] as const;
export type Backend = (typeof BACKENDS)[number];

export interface Settings extends ContextSettings {
  /** The most questions in one pass. The remaining sequences hold checkpoints. */
  passBranches: number;
  /** What a pass costs however few its tokens, counted in tokens. */
  passCost: number;
  /** The most cells that other conversations may hold during a pass. Shared attention pays for each. */
  idleCells: number;
}

export type Tuning = Omit<Settings, "cells" | "threads">;

/**
 * Whether a pass attends over the whole cache under a mask, and not over each sequence's own cells. On a CPU, questions
 * then share their reads of the state. On Metal the other way reserves a copy of the cache for every sequence.
 */
export const sharesAttention = (backend: Backend): boolean => backend !== "cuda";

const CPU = { flashAttention: true, q8VectorBits: 512, idleCells: 1024 } as const;
const CUDA = { flashAttention: true, q8VectorBits: 0, idleCells: Infinity } as const;
const SMALL = { sequences: 22, passBranches: 16, passOutputs: 64 };
const OTHER_GPU = { ...CUDA, ...SMALL, idleCells: 4096, passTokens: 512 };

/** For each backend the preferred tuning, then any that takes less memory. docs/performance.md says what each rests on. */
export const TUNINGS: Record<Backend, readonly Tuning[]> = {
  cpu: [{ ...CPU, sequences: 14, passBranches: 8, passOutputs: 32, passTokens: 256, passCost: 20 }],
  cuda: [
    { ...CUDA, sequences: 48, passBranches: 32, passOutputs: 128, passTokens: 2048, passCost: 200 },
    { ...CUDA, ...SMALL, passTokens: 1024, passCost: 100 },
  ],
  metal: [{ ...OTHER_GPU, passCost: 32 }],
  vulkan: [{ ...OTHER_GPU, passCost: 64 }],
};
