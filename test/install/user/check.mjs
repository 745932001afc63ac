// Run in a project that has installed kevgate: the library and the command both stop the example's wrong refund.
// Its argument is a model for the judge. Without one, only the code is checked.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createGate } from "kevgate";

const [model] = process.argv.slice(2);
const example = "node_modules/kevgate/examples/returns";
const { messages, now } = JSON.parse(readFileSync(`${example}/conversation.json`, "utf8"));
const proposal = messages.pop();

const gate = await createGate({ bundle: `${example}/bundle`, judge: model ? { model } : false });
assert.equal((await gate.check({ messages, proposal, now })).findings[0].id, "wrong_amount");

const call = proposal.tool_calls[0].function;
call.arguments = call.arguments.replace("240", "204");
const corrected = await gate.check({ messages, proposal, now });
// Random weights may flag anything, but they must answer.
const sources = corrected.findings.map(({ source }) => source).filter((source) => source !== "judge");
assert.deepEqual(sources, [], JSON.stringify(corrected.findings));
assert.equal(corrected.calls[0].questions.length > 0, Boolean(model));
await gate.close();

const judge = model ? ["--model", model] : ["--no-judge"];
const args = ["check", `${example}/conversation.json`, "--bundle", `${example}/bundle`, "--json", ...judge];
const { status, stdout, stderr } = spawnSync("node_modules/.bin/kevgate", args, { encoding: "utf8" });
assert.equal(status, 1, stderr);
assert.equal(JSON.parse(stdout).findings[0].id, "wrong_amount");

console.log(`checked on ${process.version}`);
