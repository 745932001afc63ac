import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { adapters } from "./examples/adapters.js";
import { commands } from "./examples/commands.js";
import { evaluation } from "./examples/evaluation.js";
import { files } from "./examples/files.js";
import { library } from "./examples/library.js";
import { server } from "./examples/server.js";
import { NOT_RUN } from "./not-run.js";
import { installCopy } from "./package-copy.js";
import { blocks, textOf } from "./pages.js";
import { openProject } from "./project.js";

/** By the name of a block, what runs its text in a project and checks that it did what its page says. */
const examples = [adapters, commands, evaluation, files, library, server].flatMap(Object.entries);

test("every fenced block of the manual is either run or listed in not-run.ts", () => {
  const accountedFor = [...examples.map(([name]) => name), ...Object.keys(NOT_RUN)];
  expect(blocks.map(({ name }) => name).sort()).toEqual(accountedFor.sort());
});

describe.skipIf(!process.env.KEVGATE_TEST_MANUAL)("the example at", () => {
  let root;
  let copy;
  beforeAll(async () => {
    root = mkdtempSync(join(tmpdir(), "kevgate-manual-"));
    copy = await installCopy(root);
  });
  afterAll(() => rmSync(root, { recursive: true }));

  for (const [name, run] of examples)
    test(name, async (context) => run(await openProject(copy), textOf(name), context));
});
