import { existsSync, realpathSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse, parseDocument } from "yaml";
import { CHECKLIST } from "../../bundle/checklist.js";
import { BundleError, loadBundle } from "../../bundle/load.js";
import { MANIFEST } from "../../bundle/manifest.js";
import { jsonOrUndefined } from "../../conversation/shape.js";
import { InputError, KevgateError } from "../../errors.js";
import { readText } from "../../read-text.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import { filesOf, type ManifestDocument, POLICY, SHARED } from "./documents.js";
import { fileOf, LOCK } from "./lock.js";

/** A compile mends these itself. */
const MENDED = /^bundle\.yaml: policy\.sha256: |: the file is missing$| is not listed under tools\.write$/;

/** The files that a compile may replace, as they are in the bundle's folder now. */
export class Present {
  /** Whatever can be made of it: with its edits discarded, it need not be sound. */
  readonly #manifest: Partial<ManifestDocument>;
  readonly #owned: Set<string>;

  /** `holdsSource` says that its policy.md is the very file that is being compiled. */
  constructor(
    readonly texts: ReadonlyMap<string, string> = new Map(),
    holdsSource = false,
  ) {
    this.#manifest = Object(parseDocument(texts.get(MANIFEST) ?? "").toJS());
    const written = Object.keys(Object(jsonOrUndefined(texts.get(LOCK) ?? "")).items ?? {}).map(fileOf);
    const listed = [this.#manifest.tools?.write ?? []].flat().flatMap((tool) => Object.values(filesOf(tool)));
    const named = texts.has(MANIFEST) ? [CHECKLIST, this.#manifest.shared ?? []].flat() : [];
    this.#owned = new Set([...written, ...listed, ...named]);
    if (holdsSource) this.#owned.delete(POLICY);
  }

  static async read(folder: string, source?: string): Promise<Present> {
    if (existsSync(folder) && !statSync(folder).isDirectory()) throw new InputError(`${folder} is not a folder`);
    const within = async (part: string): Promise<string[]> =>
      (await readdir(join(folder, part)).catch(() => []))
        .filter((name) => /^\w.*\.(?:yaml|js)$/.test(name))
        .map((name) => `${part}/${name}`);
    const files = [MANIFEST, LOCK, POLICY, SHARED, CHECKLIST, ...(await within("tools")), ...(await within("cases"))];
    const texts = new Map<string, string>();
    for (const file of files.filter((file) => existsSync(join(folder, file))))
      texts.set(file, await readText(join(folder, file)));
    const isSource = (path: string): boolean =>
      existsSync(path) && realpathSync(join(folder, POLICY)) === realpathSync(path);
    return new Present(texts, texts.has(POLICY) && source !== undefined && isSource(source));
  }

  /** Whether the file belongs to the bundle that is there. The folder may hold other things. */
  owns(file: string): boolean {
    return this.#owned.has(file);
  }

  /** Those whose code the last compile ran on recorded calls. */
  get testedTools(): string[] {
    return Object.entries(this.#manifest.tested_calls ?? {}).flatMap(([tool, calls]) => (calls > 0 ? tool : []));
  }

  /** The options of the last compile that stay in force, even with its edits discarded. */
  get options(): { checklist: boolean; policyBeside: boolean } {
    const { steps, policy } = this.#manifest;
    const isCompiled = this.texts.has(LOCK);
    return {
      checklist: isCompiled && this.texts.has(CHECKLIST) && (!Array.isArray(steps) || steps.includes("checklist")),
      policyBeside: isCompiled && (policy ? !policy.file : !this.owns(POLICY)),
    };
  }

  /** Edits can be kept only if they can be told from the compiler's work, in files that load. */
  async requireEditable(folder: string, sandbox: Sandbox): Promise<void> {
    const foreign = [...this.texts.keys()].find((file) => file !== POLICY && !file.startsWith("cases/"));
    if (foreign && !this.texts.has(LOCK)) {
      const advice = "choose another folder, or pass --discard-edits";
      throw new InputError(`${join(folder, foreign)} was not written by the compiler: ${advice}`);
    }
    if (!this.texts.has(MANIFEST)) return;
    await loadBundle(folder, { verifyCode: (code) => sandbox.verify(code) }).catch((error) => {
      const problems = error instanceof BundleError ? error.problems.filter((each) => !MENDED.test(each)) : undefined;
      if (problems?.length !== 0) throw problems ? new BundleError(folder, problems) : error;
    });
    if ((this.#manifest.shared ?? SHARED) !== SHARED)
      throw new InputError(`${join(folder, MANIFEST)}: the compiler keeps shared code only in ${SHARED}`);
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
