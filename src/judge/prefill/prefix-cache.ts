import type { NativeContext } from "../llama/addon.js";
import type { Settings } from "../llama/settings.js";
import { concat } from "../tokens.js";
import { Checkpoint, findMatch, type Match, type Role } from "./checkpoint.js";
import { SavedStates } from "./saved-states.js";

export interface SavedPrefix {
  cells: Buffer;
  recurrent: Buffer;
}

interface Room {
  sequences: number;
  cells: number;
}

/**
 * Everything that the model has read, found by tokens alone. Recent checkpoints are resident: each is a sequence of the
 * context, and making one copies nothing. When sequences or cells run short, the oldest move out to host memory.
 *
 * One call at a time. `needed` names checkpoints that the caller still has to use, which a call will not evict.
 */
export class PrefixCache {
  private root = new Checkpoint();
  private saved: SavedStates;
  /** Least recently used first. */
  private readonly resident = new Set<Checkpoint>();
  private usedCells = 0;

  constructor(
    private readonly context: NativeContext,
    private readonly capacity: Pick<Settings, "cells" | "sequences" | "idleCells">,
    budgetBytes: number,
  ) {
    this.saved = new SavedStates(budgetBytes);
  }

  get savedBytes(): number {
    return this.saved.bytes;
  }

  find(tokens: Int32Array): Match {
    return findMatch(this.root, tokens);
  }

  /** Reads `tokens` after `from` in one pass. */
  async read(from: Checkpoint, tokens: Int32Array, role: Role, needed: readonly Checkpoint[]): Promise<Checkpoint> {
    await this.activate(from, needed);
    const movesOn = from.role === "cursor" && from.children.size === 0 && !needed.includes(from);
    await this.makeRoom(() => ({ sequences: movesOn ? 0 : 1, cells: tokens.length }), [from, ...needed]);
    const to = movesOn ? from : this.seat(new Checkpoint(from), from);
    await this.context.run({
      sequences: Int32Array.of(to.sequence as number),
      positions: Int32Array.of(to.end),
      tokens,
      outputs: new Int32Array(),
    });
    to.tokens = concat([to.tokens, tokens]);
    to.role = role;
    this.usedCells += tokens.length;
    return to;
  }

  /** Makes a checkpoint resident. */
  async activate(checkpoint: Checkpoint, needed: readonly Checkpoint[]): Promise<void> {
    await this.evictIdle([checkpoint, ...needed]);
    const path = checkpoint.path();
    if (checkpoint.parent && checkpoint.sequence === undefined) {
      const absent = (): Checkpoint[] => path.filter(({ holders }) => holders.size === 0);
      await this.makeRoom(() => ({ sequences: 1, cells: cellsOf(absent()) }), [checkpoint, ...needed]);
      const toRestore = absent();
      const sequence = this.seat(checkpoint, toRestore[0]?.parent ?? checkpoint).sequence as number;
      for (const { savedCells } of toRestore) await this.context.restoreCells(sequence, savedCells as Buffer);
      await this.context.restoreRecurrent(sequence, checkpoint.savedRecurrent as Buffer);
    }
    // Where conversations part, as after a policy, a use of any of them is a use of that place.
    for (const at of path.filter((at) => at === checkpoint || at.children.size > 1)) {
      if (this.resident.delete(at)) this.resident.add(at);
      this.saved.touch(at);
    }
  }

  /** Lends a sequence forked from each of `from`, which are resident, and `cells` for them to fill. */
  async withForks<T>(from: readonly Checkpoint[], cells: number, use: (sequences: number[]) => Promise<T>): Promise<T> {
    await this.makeRoom(() => ({ sequences: from.length, cells }), from);
    const sequences = this.freeSequences().slice(0, from.length);
    for (const [i, checkpoint] of from.entries()) this.fork(checkpoint, sequences[i] as number);
    const result = await use(sequences);
    for (const sequence of sequences) this.context.clear(sequence);
    return result;
  }

  /** Moves one checkpoint out if there is less than this room, so that no later prompt waits for that. */
  async tidy(room: Room): Promise<boolean> {
    const latest = [...this.resident].slice(-2);
    const victim = this.hasRoom(room) ? undefined : this.victim(latest);
    await (victim ? this.evict(victim, latest) : this.context.catchUp());
    return victim !== undefined;
  }

  /** A resident checkpoint with everything before it. */
  async export({ sequence, end }: Checkpoint): Promise<SavedPrefix> {
    const cells = await this.context.saveCells(sequence as number, 0, end);
    return { cells, recurrent: await this.context.saveRecurrent(sequence as number) };
  }

  async import(tokens: Int32Array, { cells, recurrent }: SavedPrefix): Promise<void> {
    const checkpoint = new Checkpoint(this.root, tokens.slice());
    this.saved.setCells(checkpoint, cells);
    this.saved.setRecurrent(checkpoint, recurrent);
    await this.activate(checkpoint, []);
    this.saved.trim([]);
  }

  /** Forgets everything. After a native call has failed, no sequence can be trusted. */
  clear(): void {
    this.root = new Checkpoint();
    this.saved = new SavedStates(this.saved.budget);
    this.resident.clear();
    this.usedCells = 0;
    for (const sequence of this.freeSequences()) this.context.clear(sequence);
  }

  /** Gives a checkpoint a sequence, which starts with the cells up to the end of `inContext`. */
  private seat(checkpoint: Checkpoint, inContext: Checkpoint): Checkpoint {
    const sequence = this.freeSequences()[0] as number;
    this.fork(inContext, sequence);
    checkpoint.sequence = sequence;
    this.resident.add(checkpoint);
    for (const { holders, tokens } of checkpoint.path()) {
      if (holders.size === 0) this.usedCells += tokens.length;
      holders.add(sequence);
    }
    return checkpoint;
  }

  private fork(from: Checkpoint, to: number): void {
    const [holder] = from.holders;
    if (holder !== undefined) this.context.fork(from.sequence ?? holder, to, from.end);
  }

  private async makeRoom(room: () => Room, needed: readonly Checkpoint[]): Promise<void> {
    while (!this.hasRoom(room())) {
      const victim = this.victim(needed);
      if (!victim) throw new Error("the context cannot hold this work");
      await this.evict(victim, needed);
    }
  }

  /** Moves other conversations out, as far as their cells would slow down a pass. */
  private async evictIdle(needed: readonly Checkpoint[]): Promise<void> {
    const inUse = [...new Set(needed.flatMap((checkpoint) => checkpoint.path()))];
    const idleCells = (): number => this.usedCells - cellsOf(inUse.filter(({ holders }) => holders.size > 0));
    while (idleCells() > this.capacity.idleCells) await this.evict(this.victim(inUse) as Checkpoint, needed);
  }

  private hasRoom({ sequences, cells }: Room): boolean {
    return this.resident.size + sequences <= this.capacity.sequences && this.usedCells + cells <= this.capacity.cells;
  }

  private victim(needed: readonly Checkpoint[]): Checkpoint | undefined {
    const candidates = [...this.resident].filter((checkpoint) => !needed.includes(checkpoint));
    return candidates.find(({ role }) => role === "tail") ?? candidates[0];
  }

  private async evict(checkpoint: Checkpoint, needed: readonly Checkpoint[]): Promise<void> {
    const sequence = checkpoint.sequence as number;
    if (checkpoint.role === "cursor") checkpoint.role = "kept"; // what is saved of it would not move on with it
    if (checkpoint.role === "kept" && !checkpoint.savedRecurrent) {
      this.saved.setRecurrent(checkpoint, await this.context.saveRecurrent(sequence));
    }
    checkpoint.sequence = undefined;
    this.resident.delete(checkpoint);
    this.saved.prune(checkpoint);
    for (const at of checkpoint.path()) {
      at.holders.delete(sequence);
      if (at.holders.size > 0) continue;
      this.usedCells -= at.tokens.length;
      if (at.parent?.children.has(at) && !at.savedCells) {
        this.saved.setCells(at, await this.context.saveCells(sequence, at.start, at.end));
      }
    }
    this.context.clear(sequence);
    this.saved.trim(needed);
  }

  private freeSequences(): number[] {
    const taken = new Set([...this.resident].map(({ sequence }) => sequence));
    return [...Array(this.capacity.sequences).keys()].filter((sequence) => !taken.has(sequence));
  }
}

function cellsOf(checkpoints: readonly Checkpoint[]): number {
  return checkpoints.reduce((cells, { tokens }) => cells + tokens.length, 0);
}
