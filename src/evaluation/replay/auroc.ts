import { groups } from "d3-array";
import { bootstrap } from "../statistics.js";
import type { Auroc } from "./result.js";
import type { Row } from "./rows.js";

type Scored = Pick<Row, "task" | "label" | "judgeScore">;

/** The chance that a wrong write has a lower score than a right one, with a tie as half. */
export function aurocOf(rows: readonly Scored[]): Auroc {
  const scored = rows.filter(({ label, judgeScore }) => judgeScore !== undefined && ["right", "wrong"].includes(label));
  const wrong = scored.filter(({ label }) => label === "wrong").length;
  const counts = { right: scored.length - wrong, wrong };
  if (counts.right === 0 || wrong === 0) return counts;

  // Sorted once: a resample only changes how often each task counts.
  const ties = groups(scored, ({ judgeScore }) => judgeScore as number).sort(([a], [b]) => a - b);
  const areaOf = (sample: readonly string[]): number => {
    const weights = new Map<string, number>();
    for (const task of sample) weights.set(task, (weights.get(task) ?? 0) + 1);
    let [wrongs, rights, inOrder] = [0, 0, 0];
    for (const [, tie] of ties) {
      const here = { right: 0, wrong: 0 };
      for (const { task, label } of tie) here[label as keyof typeof here] += weights.get(task) ?? 0;
      inOrder += here.right * (wrongs + here.wrong / 2);
      wrongs += here.wrong;
      rights += here.right;
    }
    return inOrder / (wrongs * rights);
  };
  const tasks = [...new Set(scored.map(({ task }) => task))].sort();
  return { ...counts, area: { value: areaOf(tasks), interval: bootstrap(tasks, areaOf) } };
}
