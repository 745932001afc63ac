import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { createGate } from "../../src/index.js";

export const repoPath = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const readJson = (path) => JSON.parse(readFileSync(repoPath(path), "utf8"));

export const exampleBundle = repoPath("examples/returns/bundle");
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

/** Answers with the given probability of yes by question id, or with 0.5, and keeps what it was asked. */
export function scriptedJudge(probabilities = {}) {
  const asked = [];
  const ask = async (request, options) => {
    asked.push({ ...request, ...options });
    const answers = Object.keys(request.questions).map((id) => [id, { type: "noul", noul: probabilities[id] ?? 0.5 }]);
    return { answers: Object.fromEntries(answers) };
  };
  return { info: { model: "scripted" }, asked, ask };
}

export async function openGate(options = {}) {
  const gate = await createGate({ bundle: exampleBundle, judge: false, ...options });
  onTestFinished(() => gate.close());
  return gate;
}
