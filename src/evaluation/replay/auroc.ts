import { sort } from "d3-array";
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

  const tasks = new Map([...new Set(scored.map(({ task }) => task))].sort().map((task, number) => [task, number]));
  // Sorted once, into typed arrays: a resample only changes how often each task counts.
  const sorted = sort(scored, ({ judgeScore }) => judgeScore);
  const taskAt = Uint32Array.from(sorted, ({ task }) => tasks.get(task) as number);
  const isWrongAt = Uint8Array.from(sorted, ({ label }) => Number(label === "wrong"));
  const scoreAt = Float64Array.from(sorted, ({ judgeScore }) => judgeScore as number);

  const area = bootstrap(new Uint32Array(tasks.size).fill(1), (weights) => {
    let [wrongs, rights, inOrder, tiedWrongs, tiedRights] = [0, 0, 0, 0, 0];
    for (let at = 0; at < sorted.length; at++) {
      const weight = weights[taskAt[at] as number] as number;
      if (isWrongAt[at]) tiedWrongs += weight;
      else tiedRights += weight;
      if (scoreAt[at] === scoreAt[at + 1]) continue;
      inOrder += tiedRights * (wrongs + tiedWrongs / 2);
      wrongs += tiedWrongs;
      rights += tiedRights;
      tiedWrongs = tiedRights = 0;
    }
    return inOrder / (wrongs * rights);
  });
  return { ...counts, area };
}
