import type { DecisionRecord } from "../gate/record.js";
import { shorten } from "../text.js";

const QUIET_MS = 60_000;
const NAMES = { judge: "The judge", derive: "Derive code" };
type Part = keyof typeof NAMES;

/** Those on hand-offs too, which go through with no finding. */
export function failuresIn({ evidence }: DecisionRecord): { part: Part; reason: string }[] {
  return evidence.flatMap((each) =>
    (["judge", "derive"] as const).flatMap((part) => {
      const reason = each[`${part}Failure`];
      return reason === undefined ? [] : { part, reason };
    }),
  );
}

/** Says why checks fail, once a minute for each part. */
export function failureTeller(say: (message: string) => void): (record: DecisionRecord) => void {
  const toldAt = { judge: -Infinity, derive: -Infinity };
  return (record) => {
    for (const { part, reason } of failuresIn(record)) {
      if (performance.now() - toldAt[part] < QUIET_MS) continue;
      toldAt[part] = performance.now();
      say(`${NAMES[part]} failed in the check ${record.id}: ${shorten(reason, 500)}`);
    }
  };
}
