import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { repoPath } from "../gate/fixtures.js";

const actionlint = (...args) => spawnSync("actionlint", args, { encoding: "utf8" });

test.skipIf(actionlint("--version").error)("the release workflow passes actionlint", () => {
  expect(actionlint(repoPath(".github/workflows/release.yml"))).toMatchObject({ status: 0, stdout: "" });
});
