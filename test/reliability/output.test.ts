import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, linkSync, lstatSync, openSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCheck } from "../../src/cli/check.js";
import { requireNoInput } from "../../src/cli/output-file.js";
import { runReplay } from "../../src/cli/replay.js";
import { InputError } from "../../src/errors.js";
import { writeAtomically, writeFailure, writeResult } from "../../src/write-file.js";
import { conversation, editedBundle, repoPath, say, scratchFile, scratchFolder } from "../gate/fixtures.js";

test.skipIf(!existsSync("/dev/full"))("a result that stdout cannot take is status 3", () => {
  const stdio = ["ignore", openSync("/dev/full", "w"), "pipe"];
  const { status, stderr } = spawnSync(process.execPath, [repoPath("dist/cli/main.js"), "models", "list"], { stdio });
  expect([status, String(stderr)]).toEqual([3, expect.stringContaining("cannot write the output: ENOSPC")]);
});

test.each([
  ["check", (file, log) => runCheck(file, { judge: false, log })],
  ["replay", (file, log) => runReplay([file], { judge: false, log })],
])("%s does not log into its own input", async (_, run) => {
  for (const makeLink of [symlinkSync, linkSync]) {
    const [file, link] = [scratchFile(conversation), join(scratchFolder(), "link")];
    makeLink(file, link);
    await expect(run(file, link)).rejects.toThrow("the command's other files");
    expect(JSON.parse(readFileSync(file, "utf8"))).toEqual(conversation);
  }
});

test("a report takes the place of neither a bundle's file nor the log, but may lie in the bundle's folder", async () => {
  const [bundle, file, log] = [editedBundle({}), scratchFile(conversation), join(scratchFolder(), "new")];
  const policy = join(bundle, "policy.md");
  for (const flags of [
    { bundle, report: policy },
    { againstPolicy: policy, report: policy },
    { log, report: log },
  ])
    await expect(runReplay([file], { judge: false, ...flags })).rejects.toThrow("the command's other files");
  await expect(requireNoInput(join(bundle, "report.html"), [bundle])).resolves.toBeUndefined();
});

test("a result replaces a file whole or not at all, through a link, and never a device", async () => {
  const [file, link] = [scratchFile("old"), join(scratchFolder(), "link")];
  symlinkSync(file, link);
  await expect(writeAtomically(link, () => Promise.reject(new Error("full")))).rejects.toThrow("full");
  expect(readFileSync(file, "utf8")).toBe("old");
  chmodSync(file, 0o640);
  await writeResult(link, "new");
  expect(statSync(file).mode & 0o777).toBe(0o640);
  await writeResult(link, "new", { mode: 0o600 });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect([readFileSync(file, "utf8"), lstatSync(link).isSymbolicLink()]).toEqual(["new", true]);
  const pipe = join(scratchFolder(), "pipe");
  spawnSync("mkfifo", [pipe]);
  await expect(writeResult(pipe, "")).rejects.toThrow("not a regular file");
  expect(["ENOSPC", "EACCES"].map((code) => writeFailure("", { code }) instanceof InputError)).toEqual([false, true]);
});

test.each(["missing.html", "link"])(
  "a link to %s, which is no file, is neither replaced nor followed",
  async (target) => {
    const link = join(scratchFolder(), "link");
    symlinkSync(target, link);
    await expect(writeResult(link, "new")).rejects.toThrow("leads to no file");
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
  },
);

test("a report does not replace the log that the same run has made under another name", async () => {
  const [log, report] = [join(scratchFolder(), "link"), join(scratchFolder(), "run")];
  symlinkSync(report, log);
  const replaying = runReplay([scratchFile(conversation)], { judge: false, log, report });
  await expect(replaying).rejects.toThrow("the command's other files");
  expect(JSON.parse(readFileSync(report, "utf8").split("\n")[0])).toHaveProperty("version");
});

test("check does not pass a call because its reply's text was saved as a later message", async () => {
  const file = scratchFile([...conversation.messages, { role: "system", content: "Be brief." }, say("Done.")]);
  await expect(runCheck(file, { judge: false })).rejects.toThrow("the call of refund_order has no result");
});
