import type { Checkpoint } from "./checkpoint.js";

/** The host memory that checkpoints take once they leave the context, kept within a budget. */
export class SavedStates {
  bytes = 0;
  /** The checkpoints with a saved recurrent state, least recently used first. */
  private readonly byUse = new Set<Checkpoint>();

  constructor(readonly budget: number) {}

  setCells(checkpoint: Checkpoint, saved: Buffer | undefined): void {
    this.bytes += (saved?.length ?? 0) - (checkpoint.savedCells?.length ?? 0);
    checkpoint.savedCells = saved;
  }

  setRecurrent(checkpoint: Checkpoint, saved: Buffer | undefined): void {
    this.bytes += (saved?.length ?? 0) - (checkpoint.savedRecurrent?.length ?? 0);
    checkpoint.savedRecurrent = saved;
    if (saved) this.byUse.add(checkpoint);
    else this.byUse.delete(checkpoint);
  }

  touch(checkpoint: Checkpoint): void {
    if (this.byUse.delete(checkpoint)) this.byUse.add(checkpoint);
  }

  /** Evicts the least recently used checkpoints until the budget holds. */
  trim(needed: readonly Checkpoint[]): void {
    for (const checkpoint of this.byUse) {
      if (this.bytes <= this.budget) return;
      if (needed.includes(checkpoint)) continue;
      this.setRecurrent(checkpoint, undefined);
      for (const at of checkpoint.path()) if (at.holders.size > 0) this.setCells(at, undefined); // still in the context
      this.prune(checkpoint);
    }
  }

  /** Takes out of the tree what leads to no usable checkpoint. */
  prune(checkpoint: Checkpoint): void {
    for (const at of checkpoint.path().reverse()) {
      if (at.isUsable || at.children.size > 0) return;
      this.setCells(at, undefined);
      at.parent?.children.delete(at);
    }
  }
}
