import type { WriteTool } from "../../bundle/bundle.js";
import { blame } from "../../bundle/rule.js";
import type { ToolCall, ToolResult } from "../../conversation/message.js";
import type { Moment } from "../../conversation/time.js";
import { looksLikeError } from "../../conversation/tool-error.js";
import { messageOf } from "../../errors.js";
import { deriveInput, runDerive } from "../../gate/checks/derive.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import type { Case } from "./case-file.js";

/** `error` is code that crashed; `fail` is a result other than the expected one. */
export type CaseOutcome = { status: "pass" } | { status: "fail" | "error"; reason: string };

const callOf = ({ name, args }: Case["call"]): ToolCall => ({ id: "", name, arguments: JSON.stringify(args) });

function resultOf({ result = "", is_error, ...call }: Case["results"][number]): ToolResult {
  const text = typeof result === "string" ? result : JSON.stringify(result);
  return { role: "tool", text, isError: is_error ?? looksLikeError(text), call: callOf(call) };
}

const listed = (ids: readonly string[]): string => [...new Set(ids)].sort().join(", ") || "none";

/** The judge is played by the case's `answers`. A question with none does not fail. */
export async function runCase(sandbox: Sandbox, tool: WriteTool, given: Case, now: Moment): Promise<CaseOutcome> {
  const calls = [...given.earlier, given.call].map(callOf);
  const input = deriveInput(calls, given.earlier.length, given.results.map(resultOf), now);
  let violations: { id: string; text: string }[] = [];
  try {
    if (tool.code.length > 0) ({ violations } = await runDerive(sandbox, tool, input));
  } catch (error) {
    return { status: "error", reason: `the code failed: ${messageOf(error)}` };
  }
  const expected = listed(given.violations);
  if (listed(violations.map(({ id }) => id)) !== expected) {
    const found = violations.map(({ id, text }) => `${id} (${text})`);
    return { status: "fail", reason: `expected the violations: ${expected}; got: ${listed(found)}` };
  }
  const unknown = Object.keys(given.answers).find((id) => !tool.questions.some((question) => question.id === id));
  if (unknown) return { status: "fail", reason: `the question ${unknown} is not among those that the gate asks` };
  const failed = tool.questions.filter(({ id, badIf }) => given.answers[id] === badIf).map(({ id }) => id);
  const objections = listed(blame(tool.rule, new Set(failed)));
  if (objections === listed(given.objections)) return { status: "pass" };
  return { status: "fail", reason: `expected the objections: ${listed(given.objections)}; got: ${objections}` };
}
