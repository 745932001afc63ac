import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const onPath = (name: string): string[] =>
  (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));

/** Undefined where there is none. */
export const chromiumPath =
  process.env.KEVGATE_TEST_CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome"].flatMap(onPath).find(existsSync);

export function launchChromium(): Promise<Browser> {
  if (!chromiumPath) throw new Error("found no Chromium: put it on the PATH, or name it in KEVGATE_TEST_CHROMIUM");
  return chromium.launch({
    executablePath: chromiumPath,
    args: ["--disable-gpu", "--disable-quic"],
  });
}
