import { readdir, realpath } from "node:fs/promises";
import { join } from "node:path";
import type { Tools } from "../conversation/tools.js";
import { InputError, messageOf } from "../errors.js";
import { INPUT_LIMITS } from "../limits.js";
import { readText } from "../read-text.js";
import type { Bundle, CodeFile, WriteTool } from "./bundle.js";
import { readCalibrations } from "./calibration-file.js";
import { CHECKLIST, readChecklist } from "./checklist.js";
import { BundleFolder } from "./folder.js";
import { MANIFEST, type Manifest, readManifest } from "./manifest.js";
import { type Policy, parsePolicy } from "./policy.js";
import { readToolFile } from "./tool-file.js";

export interface LoadOptions {
  /** The path of the policy, for a bundle that does not hold it. */
  policy?: string | undefined;
  tools?: Tools | undefined;
  /** The hash that the operator has pinned. */
  bundleSha256?: string | undefined;
  /** Rejects with the reason when the files do not load or define no `derive`. */
  verifyCode(code: readonly CodeFile[]): Promise<void>;
}

export class BundleError extends InputError {
  override name = "BundleError";

  constructor(
    path: string,
    readonly problems: readonly string[],
  ) {
    const count = problems.length === 1 ? "a problem" : `${problems.length} problems`;
    super([`the bundle ${path} has ${count}:`, ...problems].join("\n  "));
  }
}

async function readPolicy(folder: BundleFolder, manifest: Manifest, supplied?: string): Promise<Policy | undefined> {
  const { file, sha256 } = manifest.policy;
  const own = file && (await folder.text(file));
  const text = supplied === undefined ? own : await readText(supplied, INPUT_LIMITS.bundleFileBytes);
  if (text === undefined) return undefined;
  const policy = parsePolicy(text);
  if (sha256 === undefined || policy.sha256 === sha256.toLowerCase()) return policy;
  const problem = `${supplied ?? file} is not the policy that the bundle cites; its hash is ${policy.sha256}`;
  return folder.report(MANIFEST, `policy.sha256: ${problem}`);
}

async function readCode(folder: BundleFolder, file: string): Promise<CodeFile | undefined> {
  const code = await folder.text(file);
  return code === undefined ? undefined : { file, code };
}

/** The helpers that go before each derive file, or undefined when they are broken, which is then said only once. */
async function readShared(folder: BundleFolder, file: string, options: LoadOptions): Promise<CodeFile[] | undefined> {
  const shared = await readCode(folder, file);
  if (!shared) return undefined;
  return options.verifyCode([shared, { file: "", code: "function derive() {}" }]).then(
    () => [shared],
    (error) => folder.report(file, messageOf(error)),
  );
}

/** Checks that someone wrote for a tool must not lie unused because the manifest lost the tool. */
async function reportUnlistedTools(folder: BundleFolder, { roles }: Manifest): Promise<void> {
  for (const file of await readdir(join(folder.root, "tools")).catch(() => [])) {
    const name = /^(\w.*)\.yaml$/.exec(file)?.[1];
    if (name && roles.get(name) !== "write") folder.report(`tools/${file}`, `${name} is not listed under tools.write`);
  }
}

export async function loadBundle(path: string, options: LoadOptions): Promise<Bundle> {
  const root = await realpath(path).catch((cause) => {
    throw new InputError(`cannot open the bundle ${path}: ${messageOf(cause)}`, { cause });
  });
  const folder = new BundleFolder(root);
  const manifest = await readManifest(folder);
  if (!manifest) throw new BundleError(path, folder.problems);
  const { name, timeZone, roles, sortHints } = manifest;
  const policy = await readPolicy(folder, manifest, options.policy);
  const shared = manifest.shared ? await readShared(folder, manifest.shared, options) : [];

  const writes = new Map<string, WriteTool>();
  for (const [tool] of [...roles].filter(([, role]) => role === "write")) {
    const checks = await readToolFile(folder, `tools/${tool}.yaml`, {
      policy,
      schema: options.tools?.get(tool)?.schema,
    });
    const own = checks?.hasCode ? await readCode(folder, `tools/${tool}.js`) : undefined;
    const code = own && shared ? [...shared, own] : [];
    if (own && shared) await options.verifyCode(code).catch((error) => folder.report(own.file, messageOf(error)));
    if (checks) writes.set(tool, { ...checks, code });
  }
  await reportUnlistedTools(folder, manifest);
  const checklist = (await readdir(root)).includes(CHECKLIST) ? await readChecklist(folder, policy) : undefined;
  const calibrations = await readCalibrations(folder);

  if (folder.problems.length > 0) throw new BundleError(path, folder.problems);
  const hash = folder.hash();
  const pinned = options.bundleSha256?.trim().toLowerCase() ?? hash;
  if (pinned !== hash) throw new BundleError(path, [`its hash is ${hash}, and not the pinned "${pinned}"`]);
  return {
    name,
    hash,
    policy,
    policyNow: manifest.policy.now,
    background: manifest.policy.background,
    untested: manifest.untested,
    timeZone,
    roles,
    writes,
    sortHints,
    checklist,
    calibrations,
  };
}
