// A bundle's files: their YAML as text, and then each kind as a value.
import assert from "node:assert/strict";
import { parse } from "yaml";
import { readCalibration } from "../../src/bundle/calibration-file.js";
import { readChecklist } from "../../src/bundle/checklist.js";
import { BundleFolder } from "../../src/bundle/folder.js";
import { readManifest } from "../../src/bundle/manifest.js";
import { parsePolicy } from "../../src/bundle/policy.js";
import { readToolFile } from "../../src/bundle/tool-file.js";
import { readYaml } from "../../src/bundle/yaml.js";
import { readCases } from "../../src/compiler/cases/case-file.js";
import { type Target, target } from "./mutator.js";

const policy = parsePolicy("One.\nTwo.");
const check = { id: "a", text: "Is {b} right?", lines: [1] };
const call = { name: "f", args: { a: 1 } };

/** Its every file holds one value. */
class Folder extends BundleFolder {
  constructor(readonly value: unknown) {
    super("");
  }

  override async yaml(): Promise<unknown> {
    return this.value;
  }
}

function file(read: (folder: BundleFolder) => Promise<unknown>, ...samples: object[]): Target {
  return target(
    (m) => m.value(samples),
    async (value) => {
      const folder = new Folder(value);
      await read(folder);
      return folder.problems.length === 0;
    },
  );
}

export const bundleTargets: Record<string, Target> = {
  yaml: target(
    (m) =>
      m.text(
        ["a: &x [1]\nb: *x", "- a: 'b'\n  c: {}", "a: |\n b\n"],
        ["\n", "\na: ", "- ", "*x", "&x ", "---\n", "? "],
      ),
    (text) => {
      const { value, problems } = readYaml(text);
      if (problems.length === 0) assert.deepEqual(value, parse(text, { logLevel: "error" }));
      return problems.length === 0;
    },
  ),
  manifests: file(readManifest, {
    format: 1,
    name: "a",
    compiled_by: "b",
    policy: { sha256: "0", now: "2026-03-12", background: [1] },
    tools: { read: ["g"], write: ["f"] },
    tested_calls: { f: 0 },
    sort: { g: { by: "a" } },
  }),
  "tool-files": file((folder) => readToolFile(folder, "f.yaml", { policy, schema: { properties: { b: {} } } }), {
    arguments: ["b"],
    questions: [{ ...check, bad_if: "no", disabled: false }],
    rule: "a or (a)",
    violations: [check],
  }),
  checklists: file((folder) => readChecklist(folder, policy), {
    give_up: ["sorry"],
    problems: { p: "A problem" },
    steps: [{ id: "a", step: "Do it.", problems: ["p"], settled: "Done?", lines: [2] }],
  }),
  calibrations: file((folder) => readCalibration(folder, "f.yaml"), {
    format: 1,
    judge: { model: "m", sha256: "0" },
    state_format: 1,
    threshold: { value: 0.1, false_flag_rate: 0.05 },
    questions: [{ tool: "f", id: "a", text: "b", bad_if: "no", dropped: false, calls: 1, flags: 0 }],
    steps: [],
  }),
  cases: file((folder) => readCases(folder, "f.yaml"), {
    now: "2026-03-12",
    cases: [{ name: "a", results: [{ ...call, result: { b: [1] } }], call, violations: ["a"], answers: { a: "no" } }],
  }),
};
