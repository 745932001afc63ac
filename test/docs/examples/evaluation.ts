import { cpSync, readdirSync } from "node:fs";
import { expect, vi } from "vitest";
import { jsonLines } from "../../evaluation/reader-fixtures.js";
import { scriptedJudge } from "../../gate/fixtures.js";
import { hasShared, sharedPath } from "../../shared.js";
import { read } from "../pages.js";
import { sh, ts } from "../run.js";

const expectReport = (project) => expect(project.read("report.html")).toMatch(/^<!doctype html>/i);

async function replaysTheExample(project, text) {
  expect(await sh(project, text)).toMatch(/Whole gate +6\/10 .* 0\/15 /);
  expectReport(project);
}

/** A run with one task for each reward. */
const runOf = (...rewards) =>
  rewards.map((reward, task) => ({ taskId: `${task}`, reward, messages: [{ role: "user", content: "Hi" }] }));

export const evaluation = {
  "replay.md#replay": replaysTheExample,
  "report.md#the-report": replaysTheExample,

  async "replay.md#comparing-two-gates"(project, text) {
    cpSync(project.path("bundle"), project.path("bundle-next"), { recursive: true });
    const code = "bundle-next/tools/refund_order.js";
    project.write(code, project.read(code).replace("0.85", "0.8"));
    const [first, next] = (await sh(project, "kevgate hash bundle; kevgate hash bundle-next")).match(/^\w{8}/gm);
    const printed = await sh(project, text);
    expect(printed.match(/(?<=Second gate\. Bundle: returns ).*?kev-\w+/g)).toEqual([
      `(${next}). Judge: kev-4b`,
      `(${first}). Judge: kev-9b`,
    ]);
    expect(printed.match(/They agree on \d+ of 160 decisions/g)).toHaveLength(2);
  },

  async "replay.md#limits"(project, text) {
    expect(await sh(project, text)).toMatch(/Whole gate +80\/80 .* 0\/80 /);
    const code = "bundle/tools/refund_order.js";
    project.write(code, project.read(code).replace("0.85", "1"));
    await sh(project, text, [`1 ${text.trim()}`]);
  },

  async "replay.md#library"(project, text) {
    const log = vi.spyOn(console, "log").mockReturnValue();
    await ts(project, text);
    expect(log.mock.calls).toMatchObject([[{ wrong: { total: 80, flagged: 80 } }, [{ outcome: "met" }]]]);
    expectReport(project);
  },

  async "report.md#the-report 2"(project, text) {
    const judge = scriptedJudge();
    await ts(project, text, { bundle: "bundle", judge });
    expect(judge.asked).not.toEqual([]);
    expectReport(project);
  },

  async "calibration.md#calibration"(project, text) {
    expect(await sh(project, text)).toMatch(/Judge: kev-4b.*Threshold: .* for 2% of right writes/s);
    expect(readdirSync(project.path("bundle/calibrations"))).toEqual([expect.stringMatching(/^kev-4b.*\.yaml$/)]);
  },

  async "calibration.md#library"(project, text) {
    const { threshold, path } = await ts(project, text, {}, "threshold, path");
    expect(threshold.falseFlagRate).toBe(0.02);
    expect(project.read(`bundle/calibrations/${path.split("/").at(-1)}`)).toContain(`value: ${threshold.value}`);
  },

  async "score.md#scoring-benchmark-runs"(project, text) {
    project.write("without-gate.json", runOf(1, 0, 0, 0));
    project.write("with-gate.json", runOf(1, 1, 1, 0));
    expect(await sh(project, text)).toMatch(/without-gate.* 25\b.*with-gate.* 75\b.*\+50\b/s);
  },

  async "score.md#bfcl"(project, text) {
    for (const [arm, failed] of Object.entries({ plain: [1, 2, 3], gated: [1] })) {
      const failures = failed.map((n) => ({ id: `multi_turn_base_${n}`, valid: false }));
      const sheet = jsonLines([{ correct_count: 4 - failed.length, total_count: 4 }, ...failures]);
      for (const n of [1, 2]) project.write(`${arm}/trial${n}/score/my-model/multi_turn/base_score.json`, sheet);
    }
    expect(await sh(project, text)).toMatch(/pass\^2.* 25\b.* 75\b.*\+50\b/s);
  },

  async "score.md#json-and-the-library"(project, text) {
    project.write("without-gate.json", runOf(1, 0));
    project.write("trial1.json", runOf(1, 1));
    project.write("trial2.json", runOf(1, 0));
    const { report } = await ts(project, text, {}, "report");
    expect(report.runs).toMatchObject([{ passHat: { 1: 0.5 } }, { name: "gated", passHat: { 1: 0.75 } }]);
  },

  async "accuracy.md#the-commands"(project, text, { skip }) {
    skip(!hasShared);
    const page = read("docs/accuracy.md");
    project.write("docs/accuracy.md", page.replace(/^\| airline \| code only.*\n/m, ""));
    await sh(project, text.replace("CORPUS", `"${sharedPath("corpus")}"`));
    expect(project.read("docs/accuracy.md")).toBe(page);
  },

  async "accuracy.md#the-commands 3"(project, text, { skip }) {
    skip(!hasShared);
    cpSync(sharedPath("corpus/airline/policy.md"), project.path("policy.md"));
    const cancel = { id: "c1", name: "cancel_reservation", arguments: { reservation_id: "TRIP01" } };
    const messages = [
      { role: "user", content: "Cancel TRIP01." },
      { role: "assistant", content: null, tool_calls: [cancel] },
      { role: "tool", id: "c1", content: '{"status": "cancelled"}' },
    ];
    project.write("results.json", {
      tasks: [{ id: "1", evaluation_criteria: { actions: [] } }],
      simulations: [{ id: "s1", task_id: "1", reward_info: { reward: 0 }, messages }],
    });
    expect(await sh(project, text)).toMatch(/Judge: kev-4b.*Code only +1\/1 /s);
  },
};
