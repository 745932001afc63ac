import { isRecord } from "../conversation/shape.js";

function add(earlier: unknown, later: unknown): unknown {
  if (typeof earlier === "number" && typeof later === "number") return earlier + later;
  if (!isRecord(earlier) || !isRecord(later)) return later ?? earlier;
  return Object.fromEntries(Object.keys({ ...earlier, ...later }).map((key) => [key, add(earlier[key], later[key])]));
}

/** Adds up the token counts of all attempts, at any depth. For a field that is no number, the latest value stands. */
export function totalUsage<Usage>(usages: readonly Usage[]): Usage {
  return usages.reduce((total, usage) => add(total, usage) as Usage);
}
