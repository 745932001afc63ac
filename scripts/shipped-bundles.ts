import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { CompileOptions } from "../src/compiler/index.js";
import { inRepository } from "./paths.js";

export const SHIPPED = ["returns", "airline", "retail", "telecom"];

/** How a shipped bundle is compiled. `corpus` has a folder for each tau2 domain: its policy, tools and episodes. */
export function recipeOf(name: string, corpus: string): CompileOptions {
  const isExample = name === "returns";
  const inputs = isExample ? inRepository("examples/returns") : join(corpus, name);
  const out = isExample ? join(inputs, "bundle") : inRepository(`bundles/${name}`);
  return {
    name,
    policy: join(inputs, "policy.md"),
    tools: JSON.parse(readFileSync(join(inputs, "tools.json"), "utf8")),
    episodes: [join(inputs, isExample ? "episodes.jsonl" : "episodes.jsonl.gz")],
    out,
    exchange: join(out, "answers"),
    policyBeside: !isExample,
    checklist: name === "telecom",
  };
}
