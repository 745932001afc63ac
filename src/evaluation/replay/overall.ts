import { sum } from "../../sum.js";
import type { Rate, Rates } from "./result.js";

/** Whatever the label. */
export function overall(rates: Rates): Rate {
  const all = Object.values(rates);
  return { flagged: sum(all.map(({ flagged }) => flagged)), total: sum(all.map(({ total }) => total)) };
}
