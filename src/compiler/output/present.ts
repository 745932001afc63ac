import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse } from "yaml";
import { CHECKLIST } from "../../bundle/checklist.js";
import { BundleError, loadBundle } from "../../bundle/load.js";
import { MANIFEST } from "../../bundle/manifest.js";
import { KevgateError } from "../../errors.js";
import { readText } from "../../read-text.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import { POLICY, SHARED } from "./documents.js";
import { LOCK } from "./lock.js";

/** A compile mends these itself. */
const MENDED = /^bundle\.yaml: policy\.sha256: |: the file is missing$/;

/** The files that a compile may replace, as they are in the bundle's folder now. */
export class Present {
  constructor(readonly texts: ReadonlyMap<string, string> = new Map()) {}

  static async read(folder: string): Promise<Present> {
    const within = async (part: string): Promise<string[]> =>
      (await readdir(join(folder, part)).catch(() => []))
        .filter((name) => /^\w.*\.(?:yaml|js)$/.test(name))
        .map((name) => `${part}/${name}`);
    const files = [MANIFEST, LOCK, POLICY, SHARED, CHECKLIST, ...(await within("tools")), ...(await within("cases"))];
    const texts = new Map<string, string>();
    for (const file of files.filter((file) => existsSync(join(folder, file))))
      texts.set(file, (await readText(join(folder, file))).replace(/\r\n?/g, "\n"));
    return new Present(texts);
  }

  /** Edits cannot be kept from files that do not load. */
  static async requireSound(folder: string, sandbox: Sandbox): Promise<void> {
    await loadBundle(folder, { verifyCode: (code) => sandbox.verify(code) }).catch((error) => {
      const problems = error instanceof BundleError ? error.problems.filter((each) => !MENDED.test(each)) : undefined;
      if (problems?.length !== 0) throw problems ? new BundleError(folder, problems) : error;
    });
  }

  async requireUnchanged(folder: string): Promise<void> {
    if (isDeepStrictEqual((await Present.read(folder)).texts, this.texts)) return;
    throw new KevgateError(`${folder} changed during the compile. Compile again: the answers are stored.`);
  }

  document<T>(file: string): T | undefined {
    const text = this.texts.get(file);
    return text === undefined ? undefined : parse(text);
  }
}
