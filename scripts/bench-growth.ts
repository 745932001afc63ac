// How the CPU time of loading and of one check grows along each dimension: tsx scripts/bench-growth.ts

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "d3-array";
import { parsePolicy } from "../src/bundle/policy.js";
import { createGate } from "../src/index.js";
import { judge, many } from "./fixtures.js";

const USUAL = { messages: 30, resultRecords: 10, calls: 3, tools: 15, policyLines: 150, questions: 10 };
type Sizes = typeof USUAL;
const RUNS = 5;

const call = (name: string, args: object, id: string) => ({ id, function: { name, arguments: JSON.stringify(args) } });

function writeBundle(folder: string, sizes: Sizes): void {
  const policy = many(
    sizes.policyLines,
    (n) => `Rule ${n}: an order may be changed once, and only before it ships.`,
  ).join("\n");
  const ids = many(sizes.questions, (n) => `q${n}`);
  const manifest = { format: 1, name: "a", compiled_by: "a script", tools: { read: ["look"], write: ["write0"] } };
  const files = {
    "policy.md": policy,
    "bundle.yaml": JSON.stringify({ ...manifest, policy: { file: "policy.md", sha256: parsePolicy(policy).sha256 } }),
    "tools/write0.js":
      "const derive = (_, { results }) => ({ facts: [String(results.flatMap((r) => r.json).length)], violations: [] })",
    "tools/write0.yaml": JSON.stringify({
      arguments: ["order_id"],
      questions: ids.map((id) => ({ id, text: `Is ${id} true of {order_id}?`, bad_if: "no", lines: [1] })),
      rule: ids.join(" and "),
    }),
  };
  mkdirSync(join(folder, "tools"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
}

let serial = 0;

/** New results and schemas each time, so that no cache helps. The identifiers are nowhere, so all is searched. */
function requestOf(sizes: Sizes) {
  const record = (n: number) => ({ id: `R-${serial++}`, item: `item number ${n}`, price: 10.5, due: "2026-03-03" });
  const parameters = () => ({ title: `${serial++}`, properties: { order_id: { type: "string" } } });
  return {
    tools: many(sizes.tools, (n) => ({ name: `write${n}`, parameters: parameters() })),
    messages: many(sizes.messages / 3, (n) => [
      { role: "user", content: `Please look at order ${n}.` },
      { role: "assistant", tool_calls: [call("look", { n }, `c${n}`)] },
      { role: "tool", tool_call_id: `c${n}`, content: JSON.stringify(many(sizes.resultRecords, record)) },
    ]).flat(),
    proposal: {
      role: "assistant",
      tool_calls: many(sizes.calls, (n) => call("write0", { order_id: `X-${n}` }, `w${n}`)),
    },
    now: "2026-03-12",
  };
}

async function cpuMsOf<T>(work: () => Promise<T>): Promise<[number, T]> {
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  return [(user + system) / 1000, result];
}

async function measure(sizes: Sizes): Promise<string> {
  const bundle = mkdtempSync(join(tmpdir(), "kevgate-growth-"));
  writeBundle(bundle, sizes);
  const [loadMs, gate] = await cpuMsOf(() => createGate({ bundle, judge, tools: requestOf(sizes).tools }));
  const times: number[] = [];
  for (const request of many(RUNS + 2, () => requestOf(sizes))) {
    const [ms, { calls }] = await cpuMsOf(() => gate.check(request));
    if (calls.some(({ questions }) => questions.length < sizes.questions)) throw new Error("the check was cut short");
    times.push(ms);
  }
  await gate.close();
  rmSync(bundle, { recursive: true });
  return `${median(times.slice(-RUNS))?.toFixed(0)} (${loadMs.toFixed(0)})`;
}

await measure(USUAL);
console.log("CPU ms of a check (and of createGate) at 1, 10 and 100 times the usual size");
for (const [dimension, usual] of Object.entries(USUAL)) {
  const cells: string[] = [];
  for (const factor of [1, 10, 100]) cells.push(await measure({ ...USUAL, [dimension]: usual * factor }));
  console.log(`| ${dimension} | ${usual} | ${cells.join(" | ")} |`);
}
