import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { createGate } from "../../src/index.js";
import { call, exchange, propose, scratchFile, scriptedJudge } from "../gate/fixtures.js";
import { ANSWERS, desk, POLICY, RENEW_CODE, scriptedLlm, textsIn } from "./desk.js";

const renew = (changes) => ({ ...ANSWERS.renew, ...changes });

test("a compiled bundle gates calls, cites the policy, and says what it leaves unenforced and untested", async () => {
  const { compile, out, read } = desk();
  const result = await compile();
  expect(result.usage).toEqual({ asked: 4, stored: 0, inputTokens: 40, outputTokens: 4 });
  expect(result.tests.unenforced.map(({ line }) => line)).toEqual([6, 7]);
  expect(parse(read("bundle.yaml")).steps).toEqual(["questions", "rule", "derive"]);
  expect(existsSync(join(out, "checklist.yaml"))).toBe(false);

  const gate = await createGate({ bundle: out, judge: scriptedJudge({ asked: 0 }) });
  onTestFinished(() => gate.close());
  const messages = exchange("get_loan", { loan_id: "L9" }, { waiting: 1 });
  const { findings, notes } = await gate.check({ messages, proposal: propose(call("renew", { loan_id: "L9" })) });
  expect(findings.map(({ id, policyLines }) => [id, policyLines[0].line])).toEqual([
    ["reserved", 3],
    ["asked", 4],
  ]);
  expect(notes).toContainEqual(expect.stringContaining("shadow mode first"));
});

test("an interrupted compile resumes, and an unchanged one costs nothing however its policy was saved", async () => {
  const { compile, out, policy } = desk();
  const down = () => {
    throw new Error("down");
  };
  await expect(compile({ llm: scriptedLlm({ renew: down }) })).rejects.toThrow("down");
  expect(existsSync(out)).toBe(false);
  expect((await compile()).usage).toMatchObject({ asked: 1, stored: 3 });
  const before = textsIn(out);
  writeFileSync(policy, `\ufeff${POLICY.replaceAll("\n", " \r\n")}`);
  expect(await compile()).toMatchObject({ usage: { asked: 0 }, changes: [] });
  expect(textsIn(out)).toEqual(before);
});

const withQuestion = (changes) => renew({ questions: [{ ...ANSWERS.renew.questions[0], ...changes }], rule: "asked" });
test.each([
  ["is no JSON", "I cannot.", "not a JSON object"],
  ["lacks a field", renew({ code: undefined }), "code: "],
  ["cites no line", withQuestion({ lines: [] }), "questions[0].lines"],
  ["cites a line past the end", withQuestion({ lines: [70] }), "past the policy's last line"],
  ["cites a blank line", withQuestion({ lines: [2] }), "line 2, which is blank"],
  ["has an unknown placeholder", withQuestion({ text: "{book}?" }), "{book} is not among"],
  ["quotes the policy", withQuestion({ text: "Only when nobody else is waiting for the book?" }), "policy's wording"],
  ["has a rule over no question", renew({ rule: "asked and told" }), 'no question has the id "told"'],
  ["has code that does not load", renew({ code: "function derive( {" }), "does not load: SyntaxError"],
  ["has code that fails its case", renew({ code: RENEW_CODE.replace("> 0", "> 5") }), 'The case "wanted": expected'],
  ["has code that never ends", renew({ code: "function derive() { for (;;); }" }), "step limit"],
  ["has an undeclared violation", renew({ violations: [] }), "not declared"],
  ["has no case for a violation", renew({ tests: ANSWERS.waive.tests }), "No case shows the violation reserved"],
])("an answer that %s is shown its error, and the next is taken", async (_, wrong, error) => {
  const llm = scriptedLlm({ renew: (before) => (before === 0 ? wrong : ANSWERS.renew) });
  expect((await desk().compile({ llm })).status).toBe("done");
  const [first, second] = llm.asked.filter(({ task }) => task === "renew");
  expect(second.prompt.slice(first.prompt.length)).toContain(error);
});

const json = JSON.stringify(ANSWERS.renew, null, 2);
test.each([
  ["after thinking with no opening tag", `So {a} it is.\n</think>\n${json}`],
  ["after a draft", `First:\n\`\`\`json\n{}\n\`\`\`\nBetter:\n\`\`\`JSON\n${json}\n\`\`\``],
  ["in an indented fence", `1. For {loan_id}:\n   \`\`\`json \n   ${json}\n   \`\`\`\nAsk about {x}.`],
  ["after prose with braces", `I used {loan_id}.\njson\nCopy code\n${json}`],
])("an answer is found %s", async (_, reply) => {
  expect((await desk().compile({ llm: scriptedLlm({ renew: reply }) })).usage.asked).toBe(4);
});

test("after three refused answers the bundle is as it was, and the next compile asks afresh", async () => {
  const { compile, out, policy } = desk();
  await compile();
  const before = textsIn(out);
  writeFileSync(policy, POLICY.replace("kind", "brief"));
  const llm = scriptedLlm({ renew: "{}" });
  await expect(compile({ llm })).rejects.toThrow("tool-renew: 3 answers were refused");
  expect(llm.asked.filter(({ task }) => task === "renew")).toHaveLength(3);
  expect(textsIn(out)).toEqual(before);
  expect((await compile()).usage.asked).toBe(1);
});

test("tools are compiled in parallel, up to the limit", async () => {
  for (const concurrency of [1, 2]) {
    const llm = scriptedLlm();
    let [running, most] = [0, 0];
    const complete = async (request) => {
      most = Math.max(most, ++running);
      await new Promise((resolve) => setTimeout(resolve, 20));
      running--;
      return llm.complete(request);
    };
    await desk().compile({ llm: { ...llm, complete }, concurrency });
    expect(most).toBe(concurrency);
  }
});

test("overridden roles and phrases are used, and stay on the next compile", async () => {
  const { compile, read } = desk();
  await compile({ roles: { read: ["call_librarian"] }, checklist: true, giveUp: ["sorry"] });
  const { roles, giveUp } = await compile();
  expect(roles.find(({ name }) => name === "call_librarian").role).toBe("read");
  expect(giveUp).toEqual(["sorry"]);
  expect(parse(read("bundle.yaml")).tools.handoff).toEqual([]);
});

test("a step carries over to the problems that need its own, at any remove", async () => {
  const { compile, read } = desk();
  expect((await compile({ checklist: true })).steps).toContain("checklist");
  expect(parse(read("checklist.yaml")).steps[0].problems).toEqual(["login", "account", "ebook"]);
});

test.each([
  [{ tools: [] }, "no tool definition"],
  [{ tools: [{ name: "../x" }] }, "more than letters"],
  [{ tools: [{ name: "go" }, { name: "Go" }] }, "two are named"],
  [{ roles: { read: ["nope"] } }, "no tool named nope"],
  [{ exchange: "x" }, "either an LLM"],
  [{ giveUp: ["sorry"] }, "need a checklist"],
  [{ out: "package.json" }, "is not a folder"],
  [{ policy: "missing.md" }, "cannot read missing.md"],
])("%j is refused before the LLM is asked", async (options, message) => {
  const llm = scriptedLlm();
  await expect(desk().compile({ llm, ...options })).rejects.toThrow(message);
  expect(llm.asked).toEqual([]);
});

test("a bundle that the compiler did not write is replaced only on request", async () => {
  const { compile, out, read } = desk();
  mkdirSync(out);
  for (const file of ["bundle.yaml", "notes.txt"]) writeFileSync(join(out, file), "mine");
  await expect(compile()).rejects.toThrow("was not written by the compiler");
  await compile({ discardEdits: true });
  expect([read("notes.txt"), parse(read("bundle.yaml")).name]).toEqual(["mine", "loans"]);
});

const GUARDED = RENEW_CODE.replace("args.loan_id);", "args.loan_id) ?? {};");
const repair = (verdicts, changes = {}) => ({
  verdicts: verdicts.map((verdict, index) => ({ call: index + 1, reason: "Seen.", verdict })),
  violations: null,
  code: null,
  tests: null,
  ...changes,
});

test("repair may uphold a flag, sees no label, and must mend a crash", async () => {
  const { compile, episodes, read } = desk();
  const verdicts = ["code_is_wrong", "policy_says_so"];
  const llm = scriptedLlm({ repair: (before) => repair(verdicts, before > 0 ? { code: GUARDED } : {}) });
  const { repairs, steps } = await compile({ llm, episodes: episodes({ waiting: 0 }, { waiting: 3 }, undefined) });
  expect(repairs.renew).toEqual({ calls: 3, leftOut: 0, flaggedBefore: 1, flaggedAfter: 1, upheld: 1, faults: 1 });
  expect(steps).toContain("repair");
  expect(read("tools/renew.js")).toBe(`${GUARDED}\n`);
  expect(parse(read("bundle.yaml")).tested_calls).toEqual({ renew: 3, waive: 0 });
  const [first, second] = llm.asked.filter(({ task }) => task === "repair").map(({ prompt }) => prompt);
  expect(first).toContain("The code crashed");
  expect(first).not.toMatch(/"right"|writeLabels/);
  expect(second).toContain('On the recorded call {"loan_id":"LN-44712"}, the code failed');
});

test.each([
  ["drops a flag that it upheld", RENEW_CODE.replace("> 0", "=== 2"), "no longer flagged"],
  ["copies a recorded id", `${RENEW_CODE}\n// as for 44710 in LN-44710, by ann@x.example`, "is from the recorded data"],
])("a repair that %s is refused", async (_, code, error) => {
  const { compile, episodes } = desk();
  const llm = scriptedLlm({ repair: repair(["policy_says_so"], { code }) });
  await expect(compile({ llm, episodes: episodes({ waiting: 3, by: "ann@x.example" }) })).rejects.toThrow(error);
});

test("prompts stay short, whatever the records, the code's output and a refused answer hold", async () => {
  const { compile, episodes } = desk();
  const code = RENEW_CODE.replace("{ violations", '{ facts: ["x".repeat(60000)], violations');
  const answers = (before) => (before === 0 ? "no ".repeat(1e5) : repair(["policy_says_so"]));
  const llm = scriptedLlm({ renew: renew({ code }), repair: answers });
  const tiers = Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [`reader${index}`, "gold"]));
  await compile({ llm, episodes: episodes({ waiting: 3, tiers }) });
  const [first, second] = llm.asked.filter(({ task }) => task === "repair").map(({ prompt }) => prompt.length);
  expect(first).toBeLessThan(25_000);
  expect(second).toBeLessThan(130_000);
});

test("a call of unknown time is left out if the time would decide", async () => {
  const { compile, episodes } = desk();
  const code = RENEW_CODE.replace("{ results }", "{ results, now }").replace("> 0", '> 0 && now.date > "2000"');
  const llm = scriptedLlm({ renew: renew({ code }), repair: repair(["policy_says_so"]) });
  const options = { llm, episodes: episodes({ waiting: 0 }, { waiting: 3 }) };
  expect((await compile(options)).repairs.renew).toMatchObject({ calls: 1, leftOut: 1 });
  expect((await compile({ ...options, now: "2030-01-01" })).repairs.renew).toMatchObject({ calls: 2, upheld: 1 });
  await expect(compile({ llm, episodes: episodes({ waiting: 3 }) })).rejects.toThrow("Give --now");
});

test("with a judge the filters run too, and a question that it fails on most calls is dropped for it", async () => {
  const { compile, episodes, read, out, folder } = desk();
  vi.stubEnv("KEVGATE_CACHE", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const options = { judge: scriptedJudge({ named: 0 }), now: "2030-01-01" };
  const few = await compile({ ...options, episodes: episodes({ waiting: 0 }) });
  expect([few.notCalibrated, few.steps.at(-1)]).toEqual([expect.stringContaining("too few"), "repair"]);
  await compile({ ...options, episodes: episodes(...Array(60).fill({ waiting: 0 })) });
  expect(parse(read("bundle.yaml")).steps.at(-1)).toBe("question_filter");
  const gate = await createGate({ bundle: out, judge: options.judge });
  onTestFinished(() => gate.close());
  const messages = exchange("get_loan", { loan_id: "L9" }, { waiting: 0 });
  expect((await gate.check({ messages, proposal: propose(call("renew", { loan_id: "L9" })) })).outcome).toBe("pass");
});

test("code that recorded calls have tested gives way to untested code only on request", async () => {
  const made = desk();
  await made.compile({ episodes: made.episodes({ renewals: 0 }) });
  const before = textsIn(made.out);
  const lookUps = scratchFile({ messages: exchange("get_loan", {}, {}) });
  for (const episodes of [[], [lookUps]])
    await expect(made.compile({ episodes })).rejects.toThrow("tested the code of renew,");
  expect(textsIn(made.out)).toEqual(before);
  expect((await made.compile({ allowUntested: true })).repairs.renew.calls).toBe(0);
});
