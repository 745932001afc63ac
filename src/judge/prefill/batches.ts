import type { NativeContext } from "../llama/addon.js";
import type { Settings } from "../llama/settings.js";
import type { Branch } from "./prompt.js";

type Limits = Pick<Settings, "passTokens" | "passOutputs" | "passBranches" | "passCost">;

/**
 * Groups branches into the cheapest set of passes. A pass takes equal lengths only, so each branch is padded to the
 * longest beside it: fewer passes mean more padding. A branch too large for one pass stands alone.
 */
export function planBatches<T extends Branch>(branches: readonly T[], limits: Limits): T[][] {
  const sorted = branches.toSorted((a, b) => a.tokens.length - b.tokens.length);
  // best[n] is for the n shortest: its cost, and where its last batch starts.
  const best = [{ cost: 0, start: 0 }];
  for (const [last, longest] of sorted.entries()) {
    let choice = { cost: Infinity, start: last };
    let outputs = 0;
    for (let start = last; start >= 0 && last - start < limits.passBranches; start--) {
      const tokens = (last - start + 1) * longest.tokens.length;
      outputs += (sorted[start] as T).outputs.length;
      if (start < last && (tokens > limits.passTokens || outputs > limits.passOutputs)) break;
      const cost = (best[start]?.cost as number) + limits.passCost + tokens;
      if (cost < choice.cost) choice = { cost, start };
    }
    best.push(choice);
  }
  const batches: T[][] = [];
  for (let end = sorted.length; end > 0; end = best[end]?.start as number) {
    batches.push(sorted.slice(best[end]?.start, end));
  }
  return batches;
}

export function paddedLength(batch: readonly Branch[]): number {
  return Math.max(...batch.map(({ tokens }) => tokens.length));
}

/** Reads each branch on its sequence, from its position, and gives its rows. Stops early once they are not wanted. */
export async function runBatch(
  context: NativeContext,
  batch: readonly (Branch & { sequence: number; position: number })[],
  limits: Limits,
  isWanted: () => boolean,
): Promise<Float32Array[][]> {
  const rows = batch.map((): Float32Array[] => []);
  const length = paddedLength(batch);
  for (let from = 0, to = 0; from < length && isWanted(); from = to) {
    const firstOutputTooMany = batch[0]?.outputs.filter((at) => at >= from)[limits.passOutputs] ?? Infinity;
    to = Math.min(length, from + limits.passTokens, firstOutputTooMany);
    const width = to - from;
    const tokens = new Int32Array(batch.length * width); // nothing before the padding can see it
    const outputs = batch.flatMap((branch, lane) => {
      tokens.set(branch.tokens.subarray(from, to), lane * width);
      return branch.outputs.filter((at) => at >= from && at < to).map((at) => ({ lane, at: lane * width + at - from }));
    });
    const values = await context.run({
      sequences: Int32Array.from(batch, ({ sequence }) => sequence),
      positions: Int32Array.from(batch, ({ position }) => position + from),
      tokens,
      outputs: Int32Array.from(outputs, ({ at }) => at),
    });
    const rowWidth = values.length / outputs.length;
    for (const [i, { lane }] of outputs.entries()) rows[lane]?.push(values.subarray(i * rowWidth, (i + 1) * rowWidth));
  }
  return rows;
}
