import { readdirSync } from "node:fs";
import { expect } from "vitest";
import { loadBundle } from "../../../src/bundle/load.js";
import { labelsOf, readAll } from "../../evaluation/reader-fixtures.js";
import * as desk from "../../gate/fixtures.js";
import { sh } from "../run.js";

const { editedBundle, idsOf, messages, now, openGate, propose, refund, repoPath, scriptedJudge } = desk;

async function check(bundle, answers, request = {}) {
  const gate = await openGate({ bundle, judge: scriptedJudge(answers) });
  return gate.check({ messages, proposal: propose(refund(204)), now, ...request });
}

export const files = {
  "bundles.md#bundles"(project, text) {
    const rows = text.trim().split("\n");
    const required = rows.filter((row) => !row.includes("optional")).map((row) => row.split(" ")[0]);
    expect(required.filter((file) => !project.has(`bundle/${file}`))).toEqual([]);
    const listed = ["answers", ...rows.map((row) => row.split(/[ /]/)[0])];
    expect(listed).toEqual(expect.arrayContaining(readdirSync(repoPath("bundles/telecom"))));
  },

  async "bundles.md#the-manifest"(_, text) {
    const folder = editedBundle({ "bundle.yaml": text, "shared.js": "const FEE = 0.15;" });
    const bundle = await loadBundle(folder, { verifyCode: async () => {} });
    expect(bundle).toMatchObject({ name: "returns", timeZone: "America/Los_Angeles" });
    expect([bundle.roles.get("transfer_to_staff"), bundle.sortHints.size]).toEqual(["handoff", 1]);
    expect(idsOf(await check(folder, {}, { proposal: propose(refund(240)) }))).toEqual(["code:wrong_amount"]);
  },

  async "bundles.md#questions"(_, text) {
    const bundle = editedBundle({ "tools/refund_order.yaml": text });
    expect(idsOf(await check(bundle, { agreed: 0.9 }))).toEqual([]);
    const { findings } = await check(bundle, { agreed: 0.01 });
    expect(findings).toMatchObject([
      { id: "agreed", text: expect.stringContaining("204"), policyLines: [{ line: 10 }] },
    ]);
  },

  async "bundles.md#rules"(_, text) {
    const bundle = editedBundle({ "tools/refund_order.yaml": (old) => old.replace(/^rule:.*\n/m, text) });
    expect(idsOf(await check(bundle, { clearance: 0.99, damaged: 0.99 }))).toEqual([]);
    expect(idsOf(await check(bundle, { clearance: 0.01, damaged: 0.01 }))).toEqual([]);
    expect(idsOf(await check(bundle, { clearance: 0.99, damaged: 0.01 }))).toEqual([
      "judge:clearance",
      "judge:damaged",
    ]);
  },

  async "bundles.md#derive-code"(_, text) {
    const bundle = editedBundle({ "tools/refund_order.js": text });
    expect((await check(bundle)).calls).toMatchObject([{ outcome: "pass", facts: ["The order cost $240."] }]);
    expect(idsOf(await check(bundle, {}, { messages: messages.slice(0, 1) }))).toEqual(["code:order_unseen"]);
  },

  async "bundles.md#the-checklist"(_, text) {
    const bundle = desk.checklistBundle(() => text);
    const handOff = (settled) => {
      const answers = { problem: { no_signal: 1 }, resolved: 0.1, "step.restart": settled };
      return check(bundle, answers, { proposal: propose(desk.transfer) });
    };
    expect((await handOff(0.1)).feedback).toContain("Ask the user to restart the phone.");
    expect((await handOff(0.9)).outcome).toBe("pass");
  },

  async "checks.md#what-the-judge-reads"(project, text) {
    const judge = scriptedJudge();
    const gate = await openGate({ bundle: project.path("bundle"), judge });
    await gate.check({ messages, proposal: propose(refund(240)), now });
    const parts = text.trim().split(/\s*…\s*/);
    const pattern = parts.map(RegExp.escape).join(".*");
    expect(judge.asked[0].state.trim()).toMatch(new RegExp(`^${pattern}$`, "s"));
  },

  async "compiler.md#cases"(project, text) {
    project.remove("bundle/cases");
    project.write("bundle/cases/mine.yaml", text);
    expect(JSON.parse(await sh(project, "kevgate test --bundle bundle --json"))).toMatchObject({
      passed: 1,
      failed: 0,
    });
  },

  async "transcripts.md#episodes"(project, text) {
    project.write("episode.json", text);
    const { episodes, problems } = await readAll(project.path("episode.json"));
    expect([problems, episodes.map(labelsOf)]).toEqual([[], [["wrong"]]]);
    expect(episodes[0]).toMatchObject({ taskId: "refund-late", solved: false });
  },
};
