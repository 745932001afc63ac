import { sharedLength } from "../tokens.js";

/**
 * - `cursor`: how far a long read has got. The next pass moves it on.
 * - `kept`: a place that later prompts are likely to start from.
 * - `tail`: the end of a whole state, which is seldom asked about again and not worth saving.
 */
export type Role = "cursor" | "kept" | "tail";

/**
 * A place from which the model can read on. Recurrent layers cannot rewind, so there are no others.
 * Checkpoints form a tree, and each owns the attention cells of the tokens since its parent.
 */
export class Checkpoint {
  readonly children = new Set<Checkpoint>();
  /** The sequence that stands at this checkpoint's end, while it is resident in the context. */
  sequence?: number;
  /** The sequences of this checkpoint and its descendants. Its cells are in the context while there is one. */
  readonly holders = new Set<number>();
  savedCells?: Buffer;
  savedRecurrent?: Buffer;
  readonly start: number;

  constructor(
    readonly parent?: Checkpoint,
    public tokens: Int32Array = new Int32Array(),
    public role: Role = "kept",
  ) {
    this.start = parent?.end ?? 0;
    parent?.children.add(this);
  }

  get end(): number {
    return this.start + this.tokens.length;
  }

  /** One that has lost its recurrent state stays in the tree only for the cells that its descendants need. */
  get isUsable(): boolean {
    return !this.parent || this.sequence !== undefined || this.savedRecurrent !== undefined;
  }

  /** From the first token down to this checkpoint. The root, which has no tokens, is left out. */
  path(): Checkpoint[] {
    const path: Checkpoint[] = [];
    for (let at: Checkpoint = this; at.parent; at = at.parent) path.push(at);
    return path.reverse();
  }
}

export interface Match {
  /** The furthest usable checkpoint on the way to the tokens. */
  checkpoint: Checkpoint;
  /** How many of the tokens any earlier prompt had too. */
  seen: number;
}

export function findMatch(root: Checkpoint, tokens: Int32Array): Match {
  const match = { checkpoint: root, seen: 0 };
  const passed = [root];
  for (const parent of passed) {
    const rest = tokens.subarray(parent.end);
    for (const child of parent.children) {
      const reach = child.start + sharedLength(child.tokens, rest);
      match.seen = Math.max(match.seen, reach);
      if (reach < child.end) continue;
      passed.push(child);
      if (child.isUsable && child.end > match.checkpoint.end) match.checkpoint = child;
    }
  }
  return match;
}
