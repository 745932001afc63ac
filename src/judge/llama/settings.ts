import type { ContextSettings } from "./addon.js";
import type { Backend } from "./runtime.js";

export interface Settings extends ContextSettings {
  /** The most questions in one pass. The remaining sequences hold checkpoints. */
  passBranches: number;
  /** What a pass costs however few its tokens, counted in tokens. */
  passCost: number;
  /** Whether a pass attends over the whole cache under a mask, so that questions share their reads of the state. */
  sharedAttention: boolean;
  /** The most cells that other conversations may hold during a pass. Shared attention pays for each. */
  idleCells: number;
}

export type Tuning = Omit<Settings, "cells" | "threads">;

const GPU = { flashAttention: true, sharedAttention: false, idleCells: Infinity, q8VectorBits: 0 } as const;
const CPU = { flashAttention: true, sharedAttention: true, idleCells: 1024, q8VectorBits: 512 } as const;
const SMALL_GPU = { ...GPU, sequences: 22, passBranches: 16, passOutputs: 64, passTokens: 512 };

/** For each backend the fastest tuning, then any that takes less memory. docs/performance.md has the measurements. */
export const TUNINGS: Record<Backend, readonly Tuning[]> = {
  cpu: [{ ...CPU, sequences: 14, passBranches: 8, passOutputs: 32, passTokens: 256, passCost: 20 }],
  cuda: [
    { ...GPU, sequences: 48, passBranches: 32, passOutputs: 128, passTokens: 2048, passCost: 200 },
    { ...SMALL_GPU, passTokens: 1024, passCost: 100 },
  ],
  metal: [{ ...SMALL_GPU, passCost: 32 }],
  vulkan: [{ ...SMALL_GPU, passCost: 64 }],
};
