import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { scratchFolder } from "./gate/fixtures.js";

let tried;
afterAll(() => tried && rmSync(tried, { recursive: true }));

/** A cache folder with no models or states. A model's trial takes seconds, so it holds for the rest of the test file. */
export function scratchCache() {
  const folder = scratchFolder();
  tried ??= mkdtempSync(join(tmpdir(), "kevgate-tried-"));
  symlinkSync(tried, join(folder, "tried"), "junction");
  return folder;
}
