// Feeds each of our parsers damaged input: tsx scripts/fuzz.ts [--count N] [--seed N] [TARGET...]
import { parseArgs } from "node:util";
import { randomLcg } from "d3-random";
import { InputError, messageOf } from "../src/errors.js";
import { bundleTargets } from "./fuzz/bundles.js";
import { conversationTargets } from "./fuzz/conversations.js";
import { Mutator, type Target } from "./fuzz/mutator.js";
import { replyTargets } from "./fuzz/replies.js";
import { textTargets } from "./fuzz/texts.js";
import { wireTargets } from "./fuzz/wire.js";

/** Of CPU time, on an input of a few hundred bytes. */
const SLOW_MS = 100;
const TARGETS = { ...textTargets, ...conversationTargets, ...wireTargets, ...bundleTargets, ...replyTargets };

const cpuMs = (): number => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

/** How many inputs were read, or what went wrong. An InputError is a parser doing its job. */
async function attempt({ read, batch }: Target, input: unknown, passed: () => void): Promise<number | Error> {
  try {
    const result = await read(input, passed);
    return Number(batch ? result : result !== false);
  } catch (error) {
    return error instanceof InputError ? 0 : (error as Error);
  }
}

/** A busy machine stalls any input now and then, so a slow one is tried again. */
async function isSlow(target: Target, input: unknown): Promise<boolean> {
  const start = cpuMs();
  await attempt(target, input, () => {});
  return cpuMs() - start > SLOW_MS;
}

async function fuzz(name: string, target: Target, count: number, seed: number): Promise<number> {
  const mutator = new Mutator(randomLcg(seed));
  const tally = { passed: 0, read: 0, faults: 0 };
  const kinds = new Set<string>();
  const startMs = cpuMs();
  for (let round = 0; round < count; round += target.batch ?? 1) {
    const input = target.make(mutator);
    let hasPassed = false;
    const start = performance.now();
    let outcome = await attempt(target, input, () => {
      hasPassed = true;
    });
    if (performance.now() - start > SLOW_MS && (await isSlow(target, input))) outcome = new Error("it is slow");
    if (typeof outcome === "number") {
      tally.passed += outcome || Number(hasPassed);
      tally.read += outcome;
      continue;
    }
    tally.faults++;
    const place = outcome.stack?.match(/(?:src|scripts)\/[\w/-]+\.ts:\d+/)?.[0] ?? "";
    if (kinds.size < kinds.add(outcome.name + place).size)
      console.error(`${name}: ${place}: ${messageOf(outcome).slice(0, 300)}\n  ${JSON.stringify(input)}`);
  }
  const share = (part: number): string => `${Math.round((100 * part) / count)}%`;
  const seconds = Math.round((cpuMs() - startMs) / 1000);
  const figures = `${share(tally.passed)} past the first check, ${share(tally.read)} read, ${tally.faults} faults`;
  console.log(`${name}: ${count} inputs, ${figures}, ${seconds} s of CPU`);
  return tally.faults;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { count: { type: "string", default: "1000000" }, seed: { type: "string", default: "1" } },
});
// Most of a refusal's time goes into its stack.
Error.stackTraceLimit = 4;
for (const name of positionals.length > 0 ? positionals : Object.keys(TARGETS)) {
  const target = TARGETS[name];
  if (!target) throw new Error(`there is no target ${name}; there are ${Object.keys(TARGETS).join(", ")}`);
  if ((await fuzz(name, target, Number(values.count), Number(values.seed))) > 0) process.exitCode = 1;
}
