import { execFile } from "node:child_process";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { repoPath } from "../gate/fixtures.js";

const node = async (...args) => (await promisify(execFile)(process.execPath, args, { cwd: repoPath("") })).stdout;

const FRAMEWORK = /^(?:ai|@ai-sdk|@?langchain|@?openai|@anthropic-ai|node-llama-cpp)(?:\/|$)/;

/** Prints every package that kevgate's own files import. */
const HOOK = `
import { writeSync } from "node:fs";
import { registerHooks } from "node:module";
function resolve(specifier, context, next) {
  if (context.parentURL?.startsWith(${JSON.stringify(pathToFileURL(repoPath("dist/")))})) writeSync(1, specifier + "\\n");
  return next(specifier, context);
}
registerHooks({ resolve });`;

test.each([
  ["kevgate", []],
  ["kevgate/ai", []],
  ["kevgate/fetch", []],
  ["kevgate/langchain", ["@langchain", "langchain"]],
  ["kevgate/openai-agents", ["@openai"]],
])("%s loads no framework but %j", async (entry, own) => {
  const program = `${HOOK} await import("${entry}");`;
  const imported = (await node("--input-type=module", "-e", program)).trim().split("\n");
  expect(imported.length).toBeGreaterThan(1);
  const frameworks = imported.filter((name) => FRAMEWORK.test(name)).map((name) => name.split("/")[0]);
  expect([...new Set(frameworks)].sort()).toEqual(own);
});

test.each(["ai", "langchain", "openai-agents"])("the example for %s refunds the right amount only", async (name) => {
  const printed = await node("--import", "tsx", `examples/adapters/${name}.ts`);
  expect(printed).toBe("refund_order ran: $204 for T-4172\nYour refund of $204 is on its way.\n");
});
