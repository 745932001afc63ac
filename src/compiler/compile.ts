import { readShape } from "../conversation/shape.js";
import { InputError } from "../errors.js";
import { Sandbox } from "../sandbox/sandbox.js";
import { type Draft, draft } from "./draft.js";
import { openAsker, readPolicy, toolsOf } from "./inputs.js";
import { type PendingPrompt, Unanswered, type Usage } from "./llm/asker.js";
import { readLogs } from "./logs.js";
import { type CompileOptions, compileOptions, type Settings } from "./options.js";
import { Assembly } from "./output/assembly.js";
import type { Change } from "./output/edits.js";
import { install } from "./output/install.js";
import { Present } from "./output/present.js";
import { material } from "./prompts/material.js";
import { type Rehearsal, rehearse } from "./rehearse.js";
import { chooseRoles, type ToolChoice } from "./roles.js";
import { survey } from "./steps/survey.js";

interface Progress {
  usage: Usage;
  /** Empty until the first prompt is answered. */
  roles: ToolChoice[];
  giveUp: string[];
}

/** Only with `exchange`. Nothing in the bundle has changed: answer these, and compile again. */
export interface PendingCompile extends Progress {
  status: "pending";
  pending: PendingPrompt[];
}

export interface FinishedCompile extends Progress, Draft, Rehearsal {
  /** Those of the method's steps that ran. */
  steps: string[];
  status: "done";
  /** Against the bundle that was there. */
  policyChanges: { added: number[]; removed: number[] };
  changes: Change[];
}

export type CompileResult = PendingCompile | FinishedCompile;

async function run(given: Settings, sandbox: Sandbox): Promise<CompileResult> {
  const [policy, tools] = [await readPolicy(given.policy), toolsOf(given)];
  const found = await Present.read(given.out, given.policy);
  if (!given.discardEdits) await found.requireEditable(given.out, sandbox);
  const assembly = new Assembly(found, policy, given.discardEdits);
  const settings = {
    ...given,
    checklist: given.checklist || found.options.checklist,
    policyBeside: given.policyBeside || found.options.policyBeside,
  };
  if (settings.giveUp && !settings.checklist) throw new InputError("give-up phrases need a checklist (--checklist)");
  if (!settings.policyBeside) assembly.addPolicy();
  const asker = await openAsker(settings);
  const logs = await readLogs(settings.episodes, (message) => settings.onProgress?.(message));
  const requireTested = (isUntested: (tool: string) => boolean, advice: string): void => {
    const untested = found.testedTools.filter(isUntested);
    if (untested.length === 0 || given.allowUntested || given.discardEdits) return;
    throw new InputError(
      `recorded calls have tested the code of ${untested.join(", ")}, and this would replace it with untested code. ${advice}, or --allow-untested`,
    );
  };
  requireTested((tool) => tools.has(tool) && !logs.has(tool), "Give --episodes with such calls");
  const job = {
    policy,
    tools,
    logs,
    material: material(policy, tools, logs),
    asker,
    sandbox,
    lock: assembly.lock,
    signal: settings.signal,
  };
  const progress: Progress = { usage: asker.usage, roles: [], giveUp: [] };
  let drafted: Draft;
  try {
    const surveyed = await survey(job);
    progress.roles = chooseRoles(surveyed, assembly, settings.roles);
    progress.giveUp = settings.giveUp ?? surveyed.give_up;
    drafted = await draft(job, surveyed, progress.roles, assembly, settings);
  } catch (error) {
    if (!(error instanceof Unanswered)) throw error;
    return { status: "pending", ...progress, pending: asker.pending.sort((a, b) => (a.prompt < b.prompt ? -1 : 1)) };
  }
  requireTested(
    (tool) => drafted.repairs[tool]?.calls === 0,
    "No call could be run, as when their time is unknown. Give --now",
  );

  const obsolete = assembly.finish();
  const rehearsal = await rehearse(assembly, obsolete, settings, sandbox);
  // An LLM takes minutes, in which someone may have saved an edit.
  await found.requireUnchanged(settings.out);
  settings.signal?.throwIfAborted();
  const changed = [...assembly.files].filter(([file, text]) => found.texts.get(file) !== text);
  await install(settings.out, new Map(changed), obsolete);
  const { changes, policy: diff } = assembly.edits;
  const policyChanges = { added: diff.added, removed: diff.removed };
  return { status: "done", ...progress, ...drafted, ...rehearsal, steps: assembly.steps, policyChanges, changes };
}

/** Compiles a written policy into a bundle. A compile that fails, or waits for answers, leaves the folder as it was. */
export async function compile(options: CompileOptions): Promise<CompileResult> {
  const settings = readShape(compileOptions, options, "options");
  const sandbox = await Sandbox.open();
  return run(settings, sandbox).finally(() => sandbox.close());
}
