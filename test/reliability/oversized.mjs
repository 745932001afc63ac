// Run by limits.test.ts, with a small heap. It prints what became of each input.
import { cpSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runCheck } from "../../dist/cli/check.js";
import { readEpisodes } from "../../dist/evaluation/index.js";
import { createGate, InputError } from "../../dist/index.js";

const [scratch, example] = process.argv.slice(2);
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const calling = (...calls) => ({ role: "assistant", tool_calls: calls });
const call = (args, name = "refund_order") => ({ id: "c", function: { name, arguments: args } });

/** A number is a size, which takes no room on the disk. */
function save(path, content) {
  writeFileSync(path, typeof content === "string" ? content : "");
  if (typeof content === "number") truncateSync(path, content);
  return path;
}

const file = (content) => runCheck(save(join(scratch, "file.json"), content), { judge: false });

/** A whole record as the `lead` makes the file JSON Lines. */
async function record(lead, content, zeros = 0) {
  const path = save(join(scratch, "runs.jsonl"), lead + content);
  truncateSync(path, lead.length + content.length + zeros);
  for await (const { problem } of readEpisodes([path])) if (problem) return `refused: ${problem}`;
}

function bundle(name, content) {
  cpSync(example, join(scratch, "bundle"), { recursive: true });
  save(join(scratch, "bundle", name), content);
  return createGate({ bundle: join(scratch, "bundle"), judge: false });
}

const ask = async ({ questions }) => ({
  answers: Object.fromEntries(Object.keys(questions).map((id) => [id, { noul: 0.5 }])),
});
const gate = await createGate({ bundle: example, judge: { ask } });
const check = async (request) => {
  const { outcome, findings } = await gate.check({ messages: [], proposal: calling(call("{}")), ...request });
  return `${outcome}: ${findings.map(({ text }) => text).join(" ")}`;
};
const circular = { type: "object" };
circular.properties = { self: circular };
const laughs = many(30, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n");
const wideResult = () => ({ role: "tool", content: `[${"{},".repeat(5e6)}"error"]` });

const inputs = {
  "a file of 4 GB": () => file(2 ** 32),
  "a deep file": () => file(nested(5e6)),
  "a file of many values": () => file(`[${"{},".repeat(5e6)}{}]`),
  "a long line": () => record("[]\n", "", 2 ** 28),
  "a deep line": () => record("[]\n", nested(5e6)),
  "a line of many values": () => record("[]\n", `[${"{},".repeat(5e6)}{}]`),
  "a long record": () => record("", `{"messages": ${" ".repeat(7e7)}`),
  "a deep record": () => record("", nested(1e6)),
  "a record of many values": () => record("", `{"messages": [${"0,".repeat(5e6)}0]}`),
  "many messages": () => check({ messages: Array(1e6).fill(0) }),
  "long messages": () => check({ messages: Array(100).fill({ role: "user", content: "x".repeat(1e6) }) }),
  "a result of many values": () => check({ messages: [wideResult()] }),
  "many calls": () => check({ proposal: { role: "assistant", tool_calls: Array(1e6).fill(call("{}")) } }),
  "long arguments": () => check({ proposal: calling(call({ note: "x".repeat(1e7) })) }),
  "deep arguments": () => check({ proposal: calling(call(`{"a":${nested(1e5)}}`)) }),
  "circular arguments": () => check({ proposal: calling(call(circular)) }),
  "many tools": () => check({ tools: Array(1e6).fill({ name: "a" }) }),
  "a deep schema": () => check({ tools: [{ name: "refund_order", parameters: { default: JSON.parse(nested(200)) } }] }),
  "a circular schema": () => check({ tools: [{ name: "refund_order", parameters: circular }] }),
  "a policy of 4 GB": () => bundle("policy.md", 2 ** 32),
  "a policy of 4 GB beside the bundle": () =>
    createGate({ bundle: example, policy: save(join(scratch, "p.md"), 2 ** 32) }),
  "deep YAML": () => bundle("bundle.yaml", nested(1e6)),
  "YAML of many tokens": () => bundle("bundle.yaml", "- a\n".repeat(5e5)),
  "many aliases": () => bundle("bundle.yaml", `- &a a\n${"- *a\n".repeat(1e5)}`),
  "aliases that double": () => bundle("bundle.yaml", `a0: &a0 []\n${laughs}`),
  "aliases of a long text": () => bundle("bundle.yaml", `- &a ${"x".repeat(1e6)}\n${"- *a\n".repeat(1000)}`),
  "a circular alias": () => bundle("bundle.yaml", "&a [*a]"),
  "many questions": () => bundle("tools/refund_order.yaml", `arguments: []\nquestions: [${"a,".repeat(1e4)}]`),
};

const outcomes = {};
for (const [name, run] of Object.entries(inputs))
  outcomes[name] = await run().catch(
    (error) => `${error instanceof InputError ? "refused" : "crashed"}: ${error.message}`,
  );
console.log(JSON.stringify(outcomes));
