import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe } from "vitest";
import { once } from "../../src/once.js";
import { airGapSuite } from "./air-gap.js";
import { developerSuite } from "./developer.js";
import { run, snapshot } from "./fixtures.js";

// One file, because both suites start from the same packed clone.
describe.skipIf(!process.env.KEVGATE_TEST_INSTALL).concurrent("outside the checkout", { timeout: 900_000 }, () => {
  let root;
  const scratch = (name) => {
    // With a space, as many a user's folder has.
    root ??= mkdtempSync(join(tmpdir(), "kevgate install-"));
    return join(root, name);
  };
  afterAll(() => root && rm(root, { recursive: true, force: true }));

  const clone = once(() => snapshot(scratch("clone")));
  const tarball = once(async () => {
    const name = await run(await clone(), ["npm", "pack", "--silent", "--pack-destination", scratch("")]);
    return scratch(name.trim());
  });

  developerSuite({ scratch, clone, tarball });
  airGapSuite({ scratch, clone, tarball });
});
