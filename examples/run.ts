import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { createGate, formatVerdict } from "kevgate";
import { findModel } from "./model.js";

const pathOf = (name: string): string => fileURLToPath(new URL(`returns/${name}`, import.meta.url));
const { messages, now } = JSON.parse(readFileSync(pathOf("conversation.json"), "utf8"));
const tools = JSON.parse(readFileSync(pathOf("tools.json"), "utf8"));

const { model, caveat } = await findModel();
const gate = await createGate({ bundle: pathOf("bundle"), tools, judge: { model } });
console.log(`\nJudge: ${gate.judgeInfo?.model} on ${gate.judgeInfo?.backend}`);
if (caveat) console.log(caveat);

const proposal = messages.pop();
const call = proposal.tool_calls[0].function;
console.log("\n--- The conversation (examples/returns)");
for (const { role, content } of messages) if (content) console.log(`${role}: ${content}`);

console.log(`\n--- The agent proposes ${call.name} ${call.arguments}`);
const wrong = await gate.check({ messages, proposal, now });
console.log(formatVerdict(wrong));
console.log(`\n--- The call does not run, and the agent is told\n${wrong.feedback}`);

call.arguments = call.arguments.replace("240", "204");
console.log(`\n--- The agent corrects it to ${call.name} ${call.arguments}`);
const corrected = await gate.check({ messages, proposal, now });
console.log(formatVerdict(corrected));

await gate.close();
if (wrong.outcome !== "flag" || corrected.outcome !== "pass") process.exitCode = 1;
