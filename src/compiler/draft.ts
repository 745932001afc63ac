// The method's steps that need the LLM, in order.

import { basename, resolve } from "node:path";
import type { ToolRole } from "../bundle/bundle.js";
import { ROLES } from "../bundle/bundle.js";
import { FORMAT, MANIFEST } from "../bundle/manifest.js";
import { inZone, readNow } from "../conversation/time.js";
import type { Settings } from "./options.js";
import type { Assembly } from "./output/assembly.js";
import { POLICY, SHARED } from "./output/documents.js";
import type { ToolChoice } from "./roles.js";
import { writeChecklist } from "./steps/checklist.js";
import { writeHelpers } from "./steps/helpers.js";
import { allOf, type Job } from "./steps/job.js";
import { type RepairSummary, repair } from "./steps/repair.js";
import type { Survey } from "./steps/survey.js";
import { writeTool } from "./steps/tool.js";
import type { TimeOf } from "./steps/trials.js";

export interface Draft {
  giveUp: string[];
  /** By write tool. */
  repairs: Record<string, RepairSummary>;
}

export async function draft(
  job: Job,
  survey: Survey,
  choices: readonly ToolChoice[],
  assembly: Assembly,
  settings: Settings,
): Promise<Draft> {
  const namesOf = (role: ToolRole): string[] => choices.flatMap((each) => (each.role === role ? each.name : [])).sort();
  const writes = namesOf("write");
  const { edits, manifest: present } = assembly;
  const now = edits.pick(`${MANIFEST} policy.now`, present?.policy.now, survey.now ?? undefined);
  const timeZone = edits.pick(`${MANIFEST} time_zone`, present?.time_zone, survey.time_zone ?? undefined);
  const timeOf: TimeOf = (logged) => {
    const time = settings.now ? readNow(settings.now) : (logged.now ?? (now ? readNow(now) : undefined));
    return time && inZone(time, timeZone);
  };
  const compileTools = async () => {
    const shared = await assembly.addShared(writes, () => writeHelpers(job, writes));
    const compileTool = async (name: string) => ({
      name,
      ...(await repair(job, name, await writeTool(job, name, shared), shared, timeOf)),
    });
    return allOf(writes.map(compileTool));
  };
  const [tools, checklist] = await allOf([
    compileTools(),
    settings.checklist ? writeChecklist(job) : Promise.resolve(undefined),
  ] as const);

  for (const { name, answer } of tools) assembly.addTool(name, answer);
  const giveUp = assembly.addChecklist(checklist && { give_up: survey.give_up, ...checklist }, settings.giveUp);
  const isRepaired = tools.some(({ summary }) => summary.calls > 0);
  const steps = ["questions", "rule", "derive", ...(isRepaired ? ["repair"] : []), ...(checklist ? ["checklist"] : [])];
  assembly.addManifest({
    format: FORMAT,
    name: settings.name ?? present?.name ?? basename(resolve(settings.out)),
    compiled_by: `kevgate compile, with ${job.asker.llm?.model ?? "exchanged answers"} (model-written)`,
    steps,
    tested_calls: Object.fromEntries(tools.map(({ name, summary }) => [name, summary.calls])),
    policy: {
      file: settings.policyBeside ? undefined : POLICY,
      sha256: job.policy.sha256,
      now,
      background: survey.background,
    },
    time_zone: timeZone,
    shared: assembly.files.has(SHARED) ? SHARED : undefined,
    tools: Object.fromEntries(ROLES.map((role) => [role, namesOf(role)])),
    sort: Object.fromEntries(survey.sort.map(({ tool, list, by }) => [tool, { list: list ?? undefined, by }])),
  });
  const repairs = Object.fromEntries(tools.map(({ name, summary }) => [name, summary]));
  return { giveUp: giveUp ?? survey.give_up, repairs };
}
