import type { ContextSettings } from "./addon.js";
import type { Backend } from "./runtime.js";

export interface Settings extends ContextSettings {
  /** The most questions in one pass. The remaining sequences hold checkpoints. */
  passBranches: number;
  /** What a pass costs however few its tokens, counted in tokens. */
  passCost: number;
}

export type Tuning = Omit<Settings, "cells" | "threads">;

const LEAN = { sequences: 16, passBranches: 8, passOutputs: 64, flashAttention: true };

/** For each backend the fastest tuning, then any that take less memory. docs/performance.md has the measurements. */
export const TUNINGS: Record<Backend, readonly Tuning[]> = {
  cpu: [{ ...LEAN, passTokens: 256, passCost: 8 }],
  cuda: [
    { sequences: 48, passBranches: 32, passOutputs: 128, flashAttention: true, passTokens: 2048, passCost: 200 },
    { ...LEAN, sequences: 20, passBranches: 16, passTokens: 1024, passCost: 100 },
  ],
  metal: [{ ...LEAN, sequences: 22, passBranches: 16, passTokens: 512, passCost: 32 }],
  vulkan: [{ ...LEAN, sequences: 22, passBranches: 16, passTokens: 512, passCost: 64 }],
};
