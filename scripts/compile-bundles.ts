// Usage: compile-bundles.ts CORPUS. Compiles the shipped bundles, or writes the prompts that have no answer yet.
import { formatCompile } from "../src/cli/compile-text.js";
import { compile } from "../src/compiler/index.js";
import { recipeOf, SHIPPED } from "./shipped-bundles.js";

const [corpus] = process.argv.slice(2);
for (const name of corpus ? SHIPPED : ["returns"]) {
  const recipe = recipeOf(name, corpus ?? "");
  console.log(formatCompile(await compile({ ...recipe, discardEdits: true, onProgress: console.error }), recipe.out));
}
