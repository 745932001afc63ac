import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { recipeOf, SHIPPED } from "../../scripts/shipped-bundles.js";
import { compile, testBundle } from "../../src/compiler/index.js";
import { repoPath, scratchFolder } from "../gate/fixtures.js";
import { hasShared, sharedPath } from "../shared.js";
import { textsIn } from "./desk.js";

test.for(SHIPPED)("%s is rebuilt from its answers byte for byte, and needs every one", async (name, { skip }) => {
  skip(name !== "returns" && !hasShared);
  const recipe = recipeOf(name, sharedPath("corpus"));
  const out = scratchFolder();
  const exchange = join(out, "answers");
  cpSync(recipe.exchange, exchange, { recursive: true });
  const { status, usage } = await compile({ ...recipe, out, exchange });
  const answers = Object.keys(textsIn(exchange)).filter((file) => file.endsWith(".answer.json"));
  expect([status, usage.stored]).toEqual(["done", answers.length]);
  expect(textsIn(out)).toEqual(textsIn(recipe.out));
});

test.each(["airline", "retail", "telecom"])("%s passes its cases without the policy's text", async (name) => {
  const { passed, cases } = await testBundle({ bundle: repoPath(`bundles/${name}`) });
  expect(passed).toBe(cases.length);
});
