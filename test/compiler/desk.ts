// An invented library desk, and a scripted LLM that compiles its policy.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { compile } from "../../src/compiler/index.js";
import { Sandbox } from "../../src/sandbox/sandbox.js";
import { call, exchange, propose, scratchFolder } from "../gate/fixtures.js";

// Starting the sandbox costs more than a small compile, so the tests of a file share one.
const sandbox = Object.assign(await Sandbox.open(), { close: async () => {} });
vi.spyOn(Sandbox, "open").mockResolvedValue(sandbox);

export const POLICY = `# Loans

A loan can be renewed only when nobody else is waiting for the book.
Ask before you renew.
Waive a fine only for illness or a closure.
Be kind.
Try a password reset before you call a librarian.
`;

const loanArgument = { type: "object", properties: { loan_id: { type: "string" } } };
export const tools = ["get_loan", "renew", "waive", "call_librarian"].map((name) => ({
  name,
  description: `Does ${name}.`,
  input_schema: loanArgument,
}));

const question = (id, lines, text = `Is it ${id}?`) => ({ id, text, bad_if: "no", lines });
const testCase = (name, results, violations) => ({
  name,
  results,
  earlier: [],
  arguments: '{"loan_id":"L1"}',
  violations,
});
const loan = (key, waiting) => ({
  key,
  tool: "get_loan",
  arguments: '{"loan_id":"L1"}',
  result: JSON.stringify({ waiting }),
});
const now = "2030-01-01T09:00:00+00:00";

export const RENEW_CODE = `function derive(args, { results }) {
  const { waiting } = loanOf(results, args.loan_id);
  return { violations: waiting > 0 ? [{ id: "reserved", text: "It is reserved." }] : [] };
}`;

export const ANSWERS = {
  survey: {
    tools: tools.map(({ name }) => ({
      name,
      reason: "By its name.",
      role: { get_loan: "read", call_librarian: "handoff" }[name] ?? "write",
    })),
    give_up: ["librarian"],
    now: null,
    time_zone: null,
    background: [],
    sort: [],
  },
  helpers: {
    code: "const loanOf = (results, id) => results.findLast((r) => r.args.loan_id === id && !r.isError)?.json;",
  },
  renew: {
    arguments: ["loan_id"],
    violations: [{ id: "reserved", text: "Nobody waits.", lines: [3] }],
    code: RENEW_CODE,
    questions: [question("asked", [4], "Did the reader agree to renew {loan_id}?"), question("named", [4])],
    rule: "asked and named",
    tests: {
      now,
      results: [loan("free", 0), loan("wanted", 2)],
      cases: [testCase("free", ["free"], []), testCase("wanted", ["wanted"], ["reserved"])],
    },
  },
  waive: {
    arguments: [],
    violations: [],
    code: "const derive = () => ({ violations: [] });",
    questions: [question("ill", [5]), question("closed", [5])],
    rule: "ill or closed",
    tests: { now, results: [], cases: [testCase("any", [], [])] },
  },
  problems: {
    problems: [
      { id: "login", description: "cannot log in", needs: [] },
      { id: "account", description: "cannot see loans", needs: ["login"] },
      { id: "ebook", description: "cannot read", needs: ["account"] },
    ],
  },
  steps: {
    steps: [{ id: "reset", step: "Reset it.", problems: ["login"], settled: "Reset?", agent_tools: [], lines: [7] }],
  },
};

const TASKS = {
  survey: "survey the policy",
  helpers: "write the shared helpers",
  renew: "write the checks for renew",
  waive: "write the checks for waive",
  repair: "review the code for renew",
  problems: "list the problems",
  steps: "write the hand-off checklist",
};
export const taskOf = (prompt) => Object.keys(TASKS).find((key) => prompt.includes(`# Your task: ${TASKS[key]}`));

/** An answer is a value, or a function of the number of times that its task has been asked before. */
export function scriptedLlm(changes = {}) {
  const asked = [];
  const complete = async ({ prompt }) => {
    const task = taskOf(prompt);
    const given = { ...ANSWERS, ...changes }[task];
    const answer = typeof given === "function" ? given(asked.filter((each) => each.task === task).length) : given;
    asked.push({ task, prompt });
    return { text: typeof answer === "string" ? answer : JSON.stringify(answer), inputTokens: 10, outputTokens: 1 };
  };
  return { model: "scripted", asked, complete };
}

export function textsIn(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => statSync(join(folder, file)).isFile());
  return Object.fromEntries(files.map((file) => [file, readFileSync(join(folder, file), "utf8")]));
}

export function desk() {
  const folder = scratchFolder();
  const [policy, out, answers] = ["policy.md", "loans", "answers"].map((name) => join(folder, name));
  writeFileSync(policy, POLICY);
  const read = (file) => readFileSync(join(out, file), "utf8");
  return {
    folder,
    policy,
    out,
    read,
    edit: (file, from, to) => writeFileSync(join(out, file), read(file).replace(from, to)),
    compile: (options = {}) => compile({ policy, tools, out, answers, llm: scriptedLlm(), ...options }),
    /** Each entry is what get_loan showed before a renewal, or undefined for no look-up. */
    episodes(...loans) {
      const episodeOf = (shown, index) => {
        const args = { loan_id: `LN-4471${index}` };
        const messages = [...(shown ? exchange("get_loan", args, shown) : []), propose(call("renew", args, "w"))];
        return JSON.stringify({ messages, writeLabels: [{ toolCallId: "w", label: "right" }] });
      };
      writeFileSync(join(folder, "episodes.jsonl"), loans.map(episodeOf).join("\n"));
      return [join(folder, "episodes.jsonl")];
    },
  };
}
