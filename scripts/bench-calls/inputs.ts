// Invented inputs of any size for the example's bundle, and a judge and an LLM that take no time.

import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Llm } from "../../src/compiler/index.js";
import type { ChatMessage } from "../../src/index.js";
import { writeRandomKev } from "../../src/models/random/kev.js";
import { many } from "../fixtures.js";
import { inRepository } from "../paths.js";

export const SIZES = {
  small: { lookUps: 1, episodes: 300, cases: 10, model: "tiny" },
  large: { lookUps: 1000, episodes: 10_000, cases: 1000, model: "0.8b" },
} as const;
type Size = (typeof SIZES)[keyof typeof SIZES];

export const NOW = "2026-03-12T10:00:00Z";
const EXAMPLE = inRepository("examples/returns");
export const policy = join(EXAMPLE, "policy.md");
export const toolsFile = join(EXAMPLE, "tools.json");
export const tools: object[] = JSON.parse(readFileSync(toolsFile, "utf8"));

const call = (id: string, name: string, args: object): ChatMessage => ({
  role: "assistant",
  tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }],
});
const priceOf = (order: number): number => 20 + (order % 400);
const recordOf = (order: number): object => ({ price: priceOf(order), delivered: "2026-03-03", opened: false });

/** It looks up `lookUps` orders, from the number `first` on, and ends with a refund of the last. */
export function conversation(first: number, lookUps: number, isRight = true): ChatMessage[] {
  const last = first + lookUps - 1;
  return [
    ...many(lookUps, (n) => [
      { role: "user", content: `Could you look at order B-${first + n}? It may have to go back.` },
      call(`c${n}`, "get_order", { order_id: `B-${first + n}` }),
      { role: "tool", tool_call_id: `c${n}`, content: JSON.stringify(recordOf(first + n)) },
      { role: "assistant", content: `It cost $${priceOf(first + n)}. Shall I refund it?` },
    ]).flat(),
    { role: "user", content: "Yes, the last one." },
    call("refund", "refund_order", { order_id: `B-${last}`, amount: priceOf(last) + (isRight ? 0 : 5) }),
  ];
}

function episode(n: number): string {
  const isRight = n % 7 > 0;
  const writeLabels = [{ toolCallId: "refund", label: isRight ? "right" : "wrong" }];
  const messages = conversation(10 * n, 1 + (n % 5), isRight);
  return JSON.stringify({
    taskId: `task-${Math.floor(n / 4)}`,
    reward: Number(isRight),
    now: NOW,
    messages,
    writeLabels,
  });
}

function testCase(n: number): object {
  const args = { order_id: `B-${n}` };
  const refund = { name: "refund_order", args: { ...args, amount: priceOf(n) } };
  return {
    name: `case ${n}`,
    results: [{ name: "get_order", args, result: recordOf(n) }],
    call: refund,
    violations: [],
  };
}

/** Gives the example's own answers, and upholds every flag. */
export const llm: Llm = {
  model: "stored",
  async complete({ schema }) {
    const fields = Object(schema.properties);
    const verdicts = many(16, (n) => ({ call: n + 1, reason: "It is not the price.", verdict: "policy_says_so" }));
    if ("verdicts" in fields) return { text: JSON.stringify({ verdicts, violations: null, code: null, tests: null }) };
    const folder = join(EXAMPLE, "bundle", "answers");
    const name = readdirSync(folder).find((file) => file.startsWith("give_up" in fields ? "survey" : "tool"));
    return { text: readFileSync(join(folder, name as string), "utf8") };
  },
};

export type Inputs = Awaited<ReturnType<typeof writeInputs>>;

export async function writeInputs(folder: string, size: Size) {
  mkdirSync(folder, { recursive: true });
  const write = (name: string, text: string): string => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const [bundle, model] = [join(folder, "bundle"), join(folder, `${size.model}.gguf`)];
  cpSync(join(EXAMPLE, "bundle"), bundle, { recursive: true });
  await writeRandomKev(model, { shape: size.model });
  const request = { state: "The parcel came late.", questions: { late: { type: "noul" as const } } };
  return {
    ...{ size, folder, bundle, model, request },
    requestFile: write("request.json", JSON.stringify(request)),
    conversationFile: write("conversation.json", JSON.stringify({ now: NOW, messages: conversation(0, size.lookUps) })),
    episodes: write("episodes.jsonl", many(size.episodes, episode).join("\n")),
    cases: write("cases.json", JSON.stringify({ now: NOW, cases: many(size.cases, testCase) })),
  };
}
