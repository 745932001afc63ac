// One step of an agent behind the gate. `node agent.mjs` checks with code alone, and `node agent.mjs kev-4b` adds the judge.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { createGate, formatVerdict } from "kevgate";

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const tools = JSON.parse(readFileSync(pathOf("tools.json"), "utf8"));
const conversation = JSON.parse(readFileSync(pathOf("conversation.json"), "utf8"));
const messages = conversation.messages.slice(0, -1);

// Put your LLM here. This script forgets the restocking fee until the gate's feedback arrives as a tool result.
async function llm(messages) {
  const amount = messages.at(-1).role === "tool" ? 204 : 240;
  const refund = { name: "refund_order", arguments: JSON.stringify({ order_id: "T-4172", amount }) };
  return { role: "assistant", content: null, tool_calls: [{ id: "call_2", type: "function", function: refund }] };
}

const model = process.argv[2];
const gate = await createGate({ bundle: pathOf("bundle"), tools, judge: model ? { model } : false });
const { status, message, attempts } = await gate.guard({ messages, now: conversation.now }, llm);
await gate.close();

for (const { verdict } of attempts) console.log(`${formatVerdict(verdict)}\n`);
console.log(`${status}:`, message.tool_calls?.[0].function ?? message.content);
