import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { createGate } from "../../src/index.js";

export const repoPath = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const readJson = (path) => JSON.parse(readFileSync(repoPath(path), "utf8"));

export const exampleBundle = repoPath("test/fixtures/returns");
export const tools = readJson("examples/returns/tools.json");
export const conversation = readJson("examples/returns/conversation.json");
export const { now } = conversation;
export const messages = conversation.messages.slice(0, -1);

export const call = (name, args, id = "c1") => ({
  id,
  type: "function",
  function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
});
export const propose = (...calls) => ({ role: "assistant", content: null, tool_calls: calls });
export const refund = (amount, id = "c1") => call("refund_order", { order_id: "T-4172", amount }, id);

/** A call and its result. */
export const exchange = (name, args, result) => [
  propose(call(name, args)),
  { role: "tool", tool_call_id: "c1", content: typeof result === "string" ? result : JSON.stringify(result) },
];

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "kevgate-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function scratchFile(content, name = "input.json") {
  const path = join(scratchFolder(), name);
  writeFileSync(path, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return path;
}

/** A copy of the example's bundle. An edit is a file's new text, a function of its old one, or null to delete it. */
export function editedBundle(edits) {
  const folder = join(scratchFolder(), "bundle");
  cpSync(exampleBundle, folder, { recursive: true });
  for (const [file, edit] of Object.entries(edits)) {
    const path = join(folder, file);
    if (edit === null) rmSync(path);
    else writeFileSync(path, typeof edit === "function" ? edit(readFileSync(path, "utf8")) : edit);
  }
  return folder;
}

/** Answers with the given probability of yes, or probabilities by option, by question id. Keeps what it was asked. */
export function scriptedJudge(probabilities = {}) {
  const asked = [];
  const answer = (id, { type, criteria }) => {
    if (type === "noul") return { type, noul: probabilities[id] ?? 0.5 };
    return {
      type,
      probabilities: Object.fromEntries(Object.keys(criteria).map((name) => [name, probabilities[id]?.[name] ?? 0])),
    };
  };
  const ask = async (request, options) => {
    asked.push({ ...request, ...options });
    return {
      answers: Object.fromEntries(
        Object.entries(request.questions).map(([id, question]) => [id, answer(id, question)]),
      ),
    };
  };
  return { info: { model: "scripted" }, asked, ask };
}

export const say = (content) => ({ role: "assistant", content });
export const transfer = call("transfer_to_staff", {}, "t1");
export const idsOf = ({ findings }) => findings.map(({ source, id }) => `${source}:${id}`);

/** The example's bundle with a hand-off tool and a checklist. */
export function checklistBundle(edit = (text) => text) {
  const checklist = `problems:
  refund: wants money back
  exchange: wants another size
steps:
  - { id: find, step: Find the order., problems: [refund, exchange], settled: Was the order found?, agent_tools: [get_order], lines: [3] }
  - { id: amount, step: State the amount., problems: [refund], settled: Was the amount stated?, lines: [10] }
`;
  return editedBundle({
    "bundle.yaml": (text) => `${text}  handoff: [transfer_to_staff]\n`,
    "checklist.yaml": edit(checklist),
  });
}

/** The judge's answers for a user who wants a refund, and has got nowhere. */
export const TOO_EARLY = {
  gives_up: 0.9,
  problem: { refund: 0.9 },
  resolved: 0.1,
  "step.find": 0.1,
  "step.amount": 0.1,
};

export async function openGate(options = {}) {
  const gate = await createGate({ bundle: exampleBundle, judge: false, ...options });
  onTestFinished(() => gate.close());
  return gate;
}
