import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test, vi } from "vitest";
import { tinyKev } from "../models/fixtures.js";
import {
  call,
  checklistBundle,
  editedBundle,
  idsOf,
  messages,
  now,
  openGate,
  propose,
  refund,
  repoPath,
  say,
  scratchFolder,
  scriptedJudge,
  TOO_EARLY,
  transfer,
} from "./fixtures.js";

const [wrong, right] = [propose(refund(240)), propose(refund(204))];
const check = (gate, proposal) => gate.check({ messages, proposal, now });
const logPath = () => join(scratchFolder(), "logs", "decisions.jsonl");
const linesOf = (path) => readFileSync(path, "utf8").trimEnd().split("\n");
const recordsOf = (path) => linesOf(path).map((line) => JSON.parse(line));

describe("the decision log", () => {
  test("has a record for each check, with what became of the proposal", async () => {
    const log = logPath();
    const gate = await openGate({ log, judge: scriptedJudge({ agreed: 0.9 }) });
    const { attempts } = await gate.guard({ messages, now }, () => wrong);
    await gate.guard({ messages, now }, () => say("Nothing to check."));
    await check(gate, right);
    const records = recordsOf(log);
    expect(records.map(({ attempt, outcome, action }) => [attempt, outcome, action])).toEqual([
      [1, "flag", "discarded"],
      [2, "flag", "discarded"],
      [3, "flag", "held"],
      [1, "pass", "checked"],
    ]);
    const { id, bundleHash, findings, timings } = attempts[0].verdict;
    expect(records[0]).toMatchObject({
      version: 1,
      id,
      now: new Date(now).toISOString(),
      bundle: { sha256: bundleHash },
      findings,
      timings,
    });
    expect(records[0].evidence).toMatchObject([
      { derived: { facts: ["The refund due is $204."] }, answers: { 1: { id: "agreed", probability: 0.9 } } },
    ]);
    expect(statSync(log).mode & 0o077).toBe(0);
  });

  test("names the model's file by its hash", async () => {
    const [model, onDecision] = [await tinyKev(), vi.fn()];
    await check(await openGate({ judge: { model, diskCache: false, threads: 1 }, onDecision }), right);
    expect(onDecision.mock.calls[0][0].judge.sha256).toBe(
      createHash("sha256").update(readFileSync(model)).digest("hex"),
    );
  });

  test("is redacted, and the verdict is not", async () => {
    const log = logPath();
    const redact = (record) => {
      record.findings[0].text = "hidden";
      return { ...record, evidence: [] };
    };
    expect((await check(await openGate({ log, redact }), wrong)).findings[0].text).toContain("$240");
    expect(readFileSync(log, "utf8")).not.toContain("$240");
  });

  test("that cannot be written stops the write", async () => {
    const log = logPath();
    const gate = await openGate({ log });
    rmSync(log);
    mkdirSync(log);
    await expect(gate.guard({ messages, now }, () => right)).rejects.toThrow("cannot record the decision");
  });

  test("and so does a hook that fails later", async () => {
    const gate = await openGate({ onDecision: () => Promise.reject(new Error("no database")) });
    await expect(gate.guard({ messages, now }, () => right)).rejects.toThrow("no database");
  });

  test("keeps whole lines from several processes that are killed, and after a torn one", async () => {
    const log = logPath();
    const script = `import { createGate } from ${JSON.stringify(pathToFileURL(repoPath("dist/index.js")))};
      const gate = await createGate({ judge: false, log: ${JSON.stringify(log)} });
      const proposal = ${JSON.stringify(propose(call("note", { text: "x".repeat(1000) })))};
      for (let round = 0; round < 5000; round++) {
        await Promise.all([1, 2, 3].map(() => gate.check({ messages: [], proposal })));
        if (round === 100) console.log("running");
      }`;
    const writers = [1, 2].map(() => spawn(process.execPath, ["--input-type=module", "-e", script]));
    const exits = writers.map((writer) => once(writer, "exit"));
    await Promise.all(writers.map(({ stdout }) => once(stdout, "data")));
    for (const writer of writers) writer.kill("SIGKILL");
    await Promise.all(exits);
    appendFileSync(log, '{"torn');
    const { id } = await check(await openGate({ log }), right);
    const lines = linesOf(log).filter(Boolean);
    expect(JSON.parse(lines.pop()).id).toBe(id);
    // The kernel may stop a write at a page's end, once for each kill.
    const whole = lines.filter((line) => line.endsWith("}}")).map((line) => JSON.parse(line).id);
    expect([whole.length > 600, lines.length - new Set(whole).size <= 3]).toEqual([true, true]);
  });

  test("can be decided again without the model, under today's rule", async () => {
    const log = logPath();
    const bundle = checklistBundle();
    const gate = await openGate({ bundle, log, judge: scriptedJudge({ ...TOO_EARLY, agreed: 0 }) });
    const verdicts = [];
    for (const proposal of [
      right,
      propose(refund(240), transfer),
      say("I cannot resolve it."),
      propose(call("x", "{")),
    ])
      verdicts.push(await check(gate, proposal));
    const records = recordsOf(log);
    const offline = await openGate({ bundle });
    expect(records.map((record) => offline.redecide(record))).toEqual(
      verdicts.map(({ id, timings, ...decision }) => decision),
    );

    const lenient = await openGate({
      bundle: editedBundle({ "tools/refund_order.yaml": (text) => text.replace("and agreed ", "") }),
    });
    expect(lenient.redecide(records[0])).toMatchObject({
      outcome: "pass",
      notes: { 1: expect.stringContaining("has changed") },
    });
    expect(() => offline.redecide({ ...records[0], version: 2 })).toThrow("reads version 1");
    expect(() => offline.redecide({ ...records[0], evidence: "redacted" })).toThrow("record.evidence");
    const withoutFacts = records[1].evidence.map(({ derived, ...rest }) => rest);
    expect(() => offline.redecide({ ...records[1], evidence: withoutFacts })).toThrow('"code" finding are gone');
    const unrelated = await openGate({ bundle: undefined });
    expect(() => unrelated.redecide(records[0])).toThrow('bundle "returns"');
  });
});

describe("shadow mode", () => {
  test("commits without waiting for the judge, and records what it found by the time it closes", async () => {
    const [log, scripted] = [logPath(), scriptedJudge()];
    const { promise: released, resolve: release } = Promise.withResolvers();
    const gate = await openGate({
      shadow: true,
      log,
      judge: { ask: (...args) => released.then(() => scripted.ask(...args)) },
    });
    const [history, controller] = [[...messages], new AbortController()];
    expect(await gate.guard({ messages: history, now, signal: controller.signal }, () => wrong)).toMatchObject({
      status: "passed",
      message: wrong,
    });
    history.length = 0;
    controller.abort();
    release();
    await gate.close();
    expect(recordsOf(log)).toMatchObject([{ action: "shadowed", findings: [{ id: "wrong_amount" }] }]);
  });

  test("for one tool leaves the others enforced", async () => {
    const onDecision = vi.fn();
    const gate = await openGate({ shadow: ["refund_order"], onDecision });
    expect((await check(gate, wrong)).outcome).toBe("pass");
    expect(idsOf(await check(gate, propose(refund(240), call("wipe", "{"))))).toEqual([
      "arguments:malformed_arguments",
    ]);
    await gate.close();
    expect(onDecision.mock.calls.map(([{ action }]) => action).sort()).toEqual(["checked", "shadowed", "shadowed"]);
  });

  test("asks the judge one at a time, and finishes a check that comes while it closes", async () => {
    const [onDecision, scripted] = [vi.fn(), scriptedJudge()];
    const ask = async (...args) => {
      expect(scripted.asked).toHaveLength(onDecision.mock.calls.length);
      return scripted.ask(...args);
    };
    const gate = await openGate({ shadow: true, onDecision, judge: { ask } });
    await Promise.all([check(gate, right), check(gate, right), gate.close(), check(gate, right)]);
    expect(onDecision.mock.calls.map(([{ outcome }]) => outcome)).toEqual(["pass", "pass", "pass"]);
  });

  test("turns what it cannot read into a warning", async () => {
    const warning = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    const gate = await openGate({ shadow: true, onDecision() {} });
    for (const request of [
      { messages, proposal: { role: "user" } },
      { messages: [7], proposal: wrong },
    ]) {
      expect((await gate.check(request)).outcome).toBe("pass");
    }
    await gate.close();
    expect(warning).toHaveBeenCalledTimes(2);
    warning.mockRestore();
  });
});

describe("controls", () => {
  const gateOf = (control) => openGate({ control, judge: scriptedJudge({ agreed: 0 }) });

  test("code only and judge only", async () => {
    expect(idsOf(await check(await gateOf("code-only"), wrong))).toEqual(["code:wrong_amount"]);
    expect(idsOf(await check(await gateOf("judge-only"), wrong))).toEqual(["judge:agreed"]);
  });

  test("every write is flagged once", async () => {
    const { status, attempts } = await (await gateOf("flag-once")).guard({ messages, now }, () => wrong);
    expect([status, attempts.map(({ verdict }) => idsOf(verdict))]).toEqual(["passed", [["control:picked"], []]]);
  });

  test("random flags have their share, and follow the seed and not the order", async () => {
    const amounts = [...Array(400).keys()];
    const flagged = async (seed, order) => {
      const gate = await gateOf({ random: 0.25, seed });
      const verdicts = await Promise.all(order.map((amount) => check(gate, propose(refund(amount)))));
      return new Set(order.filter((_, i) => verdicts[i].outcome === "flag"));
    };
    const first = await flagged(1, amounts);
    expect(Math.abs(first.size - 100)).toBeLessThan(30);
    expect(await flagged(1, amounts.toReversed())).toEqual(first);
    expect(await flagged(2, amounts)).not.toEqual(first);
  });
});

test("importing the package loads no model and no framework", async () => {
  const log = join(scratchFolder(), "imports");
  const hooks = `import { appendFileSync } from "node:fs";
    export const resolve = (name, context, next) => (appendFileSync(${JSON.stringify(log)}, name + "\\n"), next(name, context));`;
  const script = `import { register } from "node:module";
    register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hooks)}`)});
    await import(${JSON.stringify(pathToFileURL(repoPath("dist/index.js")))});`;
  await once(spawn(process.execPath, ["--input-type=module", "-e", script]), "exit");
  expect(existsSync(log) && linesOf(log)).toContain("zod");
  expect(linesOf(log).filter((name) => /llama|langchain|^ai$|^@?openai|anthropic|undici|echarts/.test(name))).toEqual(
    [],
  );
});
