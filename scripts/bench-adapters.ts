// The time that an adapter and a code-only gate add to a run of the real framework with a scripted model.

import { readdirSync } from "node:fs";
import { Command } from "commander";
import { positiveInteger } from "../src/cli/option-values.js";
import { percentile } from "../src/evaluation/statistics.js";
import { createGate, type Gate } from "../src/index.js";
import { type Driver, type Reply, refund, returnsDesk, type Turn } from "../test/adapters/driver.js";
import { orderLookUp } from "./fixtures.js";
import { inRepository } from "./paths.js";

const WARM_UP = 30;
const done: Reply = { text: "Your refund is on its way." };
/** A write is followed by a reply to the user, so its figure includes that of a message that triggers nothing. */
const SCRIPTS = { "no trigger": [done], "code check": [{ calls: [refund(204, "call_refund")] }, done] };

async function loadDrivers(): Promise<Driver[]> {
  const folder = new URL("../test/adapters/", import.meta.url);
  const files = readdirSync(folder).filter((file) => file.endsWith("-driver.ts"));
  const modules = await Promise.all(files.map((file) => import(new URL(file, folder).href)));
  return modules.flatMap((module) => Object.values<Driver>(module).flat()).filter((value) => value.name && value.run);
}

/** The desk's conversation, after look-ups of other orders that bring it to the length, system prompt included. */
function historyOf(length: number): Turn[] {
  const earlier = Array.from({ length: Math.ceil((length - returnsDesk.history.length - 1) / 4) }, (_, n): Turn[] => {
    const id = `call_${n}`;
    const { question, args, result, answer } = orderLookUp(n);
    return [
      { role: "user", text: question },
      { role: "assistant", text: "", calls: [{ id, name: "get_order", args }] },
      { role: "tool", text: result, callId: id, name: "get_order" },
      { role: "assistant", text: answer, calls: [] },
    ];
  });
  return [...earlier.flat(), ...returnsDesk.history];
}

type Case = { driver: Driver; script: Reply[]; history: Turn[]; stream: boolean };

async function time({ driver, script, history, stream }: Case, gate: Gate | undefined): Promise<number> {
  let asked = 0;
  const model = (): Reply => script[asked++] ?? done;
  const start = performance.now();
  await driver.run({ ...returnsDesk, gate, history, model, stream, timed: true });
  const elapsed = performance.now() - start;
  if (asked !== script.length) throw new Error(`${driver.name} asked the model ${asked} times, not ${script.length}`);
  return elapsed;
}

/** Runs with and without the gate take turns at going first, so that neither gains from the other. */
async function measure(which: Case, gate: Gate, runs: number): Promise<Record<string, number>> {
  const bare: number[] = [];
  const added: number[] = [];
  for (let run = -WARM_UP; run < runs; run++) {
    const first = await time(which, run % 2 ? gate : undefined);
    const second = await time(which, run % 2 ? undefined : gate);
    if (run < 0) continue;
    bare.push(run % 2 ? second : first);
    added.push(run % 2 ? first - second : second - first);
  }
  const median = (values: number[]): number => Number(percentile(values, 50).toFixed(2));
  return { "bare ms": median(bare), "added ms": median(added) };
}

const { runs, only } = new Command("bench-adapters")
  .option("--runs <n>", "pairs of runs for each row", positiveInteger, 200)
  .option("--only <text>", "the drivers whose name holds this text", "")
  .parse()
  .opts<{ runs: number; only: string }>();

const gate = await createGate({
  bundle: inRepository("examples/returns/bundle"),
  judge: false,
});
for (const driver of (await loadDrivers()).filter(({ name }) => name.includes(only))) {
  const rows: object[] = [];
  for (const [step, script] of Object.entries(SCRIPTS)) {
    for (const history of [returnsDesk.history, historyOf(200)]) {
      for (const stream of [false, true]) {
        const medians = await measure({ driver, script, history, stream }, gate, runs);
        rows.push({ adapter: driver.name, step, messages: history.length + 1, stream, ...medians });
      }
    }
  }
  console.table(rows);
}
await gate.close();
