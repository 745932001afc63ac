/**
 * llama.cpp's memory in miniature, as strict as the real one and exact: cells shared between sequences, and a recurrent
 * state that cannot rewind. A row is two hashes of all that its token can see, one through each.
 */
export class FakeContext {
  sequences = new Map();
  passes = [];
  busy = false;
  /** Called in the middle of every pass. */
  duringPass = async () => {};

  constructor(settings) {
    this.settings = settings;
    for (const name of [
      "run",
      "fork",
      "clear",
      "saveCells",
      "saveRecurrent",
      "restoreCells",
      "restoreRecurrent",
      "abandon",
      "close",
    ]) {
      this[name] = this[name].bind(this);
    }
  }

  run({ sequences, positions, tokens, outputs }) {
    return this.exclusively(async () => {
      check(tokens.length <= this.settings.passTokens && outputs.length <= this.settings.passOutputs, "pass too large");
      await this.duringPass();
      const width = tokens.length / sequences.length;
      const rows = [];
      for (const [i, token] of tokens.entries()) {
        const lane = Math.floor(i / width);
        const sequence = this.sequence(sequences[lane]);
        const position = positions[lane] + (i % width);
        check(sequence.cells.length === position && sequence.recurrent.length === position, "a gap in the positions");
        sequence.cells.push({ position, token });
        sequence.recurrent = { length: position + 1, hash: mix(sequence.recurrent.hash, token) };
        if (outputs.includes(i)) rows.push(hashOf(sequence.cells.map((cell) => cell.token)), sequence.recurrent.hash);
      }
      this.passes.push({ lanes: sequences.length, tokens: tokens.length, outputs: outputs.length });
      return Float32Array.from(rows);
    });
  }

  fork(from, to, length) {
    check(!this.busy && this.sequence(to).cells.length === 0, "busy, or the target is in use");
    const { cells, recurrent } = this.sequence(from);
    this.sequences.set(to, { cells: cells.slice(0, length), recurrent });
  }

  clear(id) {
    check(!this.busy, "busy");
    this.sequences.delete(id);
  }

  saveCells(id, start, end) {
    return this.exclusively(() => pack(this.sequence(id).cells.slice(start, end)));
  }

  saveRecurrent(id) {
    return this.exclusively(() => pack(this.sequence(id).recurrent));
  }

  restoreCells(id, saved) {
    return this.exclusively(() => {
      const sequence = this.sequence(id);
      for (const cell of JSON.parse(saved))
        check(sequence.cells.push(cell) === cell.position + 1, "cells out of place");
      sequence.recurrent = EMPTY;
    });
  }

  restoreRecurrent(id, saved) {
    return this.exclusively(() => {
      this.sequence(id).recurrent = JSON.parse(saved);
    });
  }

  catchUp = () => this.exclusively(() => {});

  abandon() {}
  async close() {}

  sequence(id) {
    check(id >= 0 && id < this.settings.sequences, "no such sequence");
    if (!this.sequences.has(id)) this.sequences.set(id, { cells: [], recurrent: EMPTY });
    return this.sequences.get(id);
  }

  async exclusively(work) {
    check(!this.busy, "busy");
    this.busy = true;
    try {
      await new Promise(setImmediate);
      const result = await work();
      check(
        new Set([...this.sequences.values()].flatMap(({ cells }) => cells)).size <= this.settings.cells,
        "out of cells",
      );
      return result;
    } finally {
      this.busy = false;
    }
  }
}

/** The rows that a prompt must give, whatever was cached. */
export function expectedRows({ prefix, branches }) {
  return branches.map(({ tokens, outputs }) =>
    outputs.map((at) => new Float32Array(2).fill(hashOf([...prefix, ...tokens.subarray(0, at + 1)]))),
  );
}

const EMPTY = { length: 0, hash: 0 };
const mix = (hash, token) => (hash * 4099 + token + 1) % 16_777_213;
const hashOf = (tokens) => tokens.reduce(mix, 0);
const pack = (value) => Buffer.from(JSON.stringify(value));

function check(condition, message) {
  if (!condition) throw new Error(message);
}
