import { diffArrays } from "diff";

export interface PolicyDiff {
  /** Lines of the new policy that are new or reworded, and lines of the old one that are gone or reworded. */
  added: number[];
  removed: number[];
  /** Where a line of the old policy now is or, for one that is gone, what stands in its place. */
  lineOf(old: number): number;
}

/** Compares two policies by the hashes of their lines. */
export function diffPolicies(before: readonly string[], after: readonly string[]): PolicyDiff {
  const places: number[] = [];
  const [added, removed]: [number[], number[]] = [[], []];
  const known = new Set(before);
  const lineWith = new Map(after.map((hash, index) => [hash, index + 1] as const).reverse());
  let next = 1;
  for (const { value, ...change } of diffArrays([...before], [...after])) {
    for (const hash of value) {
      if (change.added && !known.has(hash)) added.push(next);
      // A line that has only moved is found again.
      const moved = change.removed && lineWith.get(hash);
      if (!change.added) places.push(moved || Math.min(next, after.length));
      if (change.removed && !moved) removed.push(places.length);
      if (!change.removed) next++;
    }
  }
  return { added, removed, lineOf: (old) => places[old - 1] ?? old };
}
