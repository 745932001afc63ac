import { z } from "zod";
import { isRecord } from "../conversation/shape.js";
import { offsetIn, parseMoment } from "../conversation/time.js";
import type { SortHint, ToolRole } from "./bundle.js";
import type { BundleFolder } from "./folder.js";

export const MANIFEST = "bundle.yaml";
export const FORMAT = 1;

const text = z.string().trim().min(1);
const mapping = z.looseObject({});
export const TOOL_NAME = /^\w[\w.-]*$/;
const toolNames = z.array(z.string().regex(TOOL_NAME, "expected letters, digits, _, . and - only")).default([]);

export function isTimeZone(name: string): boolean {
  try {
    return Number.isFinite(offsetIn(name, 0));
  } catch {
    return false;
  }
}

const manifestShape = {
  format: z.literal(FORMAT),
  name: text,
  compiled_by: text,
  steps: z.array(text).optional(),
  tested_calls: z.record(z.string(), z.int().nonnegative()).optional(),
  policy: mapping,
  tools: mapping,
  time_zone: text.refine(isTimeZone, "expected an IANA zone such as America/New_York").optional(),
  shared: text.optional(),
  sort: z.record(z.string(), z.strictObject({ list: text.optional(), by: text })).default({}),
};
const policyShape = {
  sha256: text,
  file: text.optional(),
  now: text.refine((now) => parseMoment(now, 0), "expected an ISO time").optional(),
  background: z.array(z.int().positive()).optional(),
};
const rolesShape = { read: toolNames, write: toolNames, handoff: toolNames };

export interface Manifest {
  name: string;
  policy: { sha256?: string; file?: string; now?: string; background?: number[] };
  untested: string[];
  timeZone: string | undefined;
  shared: string | undefined;
  roles: Map<string, ToolRole>;
  sortHints: Map<string, SortHint>;
}

function readRoles(folder: BundleFolder, tools: unknown): Map<string, ToolRole> {
  const roles = new Map<string, ToolRole>();
  const lists = folder.fields(MANIFEST, "tools", rolesShape, tools);
  for (const role of ["write", "read", "handoff"] as const) {
    for (const name of lists[role] ?? []) {
      if (roles.has(name)) folder.report(MANIFEST, `tools.${role}: "${name}" is already under ${roles.get(name)}`);
      else roles.set(name, role);
    }
  }
  return roles;
}

export async function readManifest(folder: BundleFolder): Promise<Manifest | undefined> {
  const yaml = await folder.yaml(MANIFEST);
  if (yaml === undefined) return undefined;
  if (!isRecord(yaml)) return folder.report(MANIFEST, "expected keys such as format, name and tools");
  if (typeof yaml.format === "number" && yaml.format > FORMAT) {
    return folder.report(MANIFEST, `format: ${yaml.format} needs a newer kevgate; this one reads format ${FORMAT}`);
  }
  const fields = folder.fields(MANIFEST, "", manifestShape, yaml);
  const { name = "", policy, tools, time_zone, shared, sort = {}, tested_calls = {} } = fields;
  const roles = readRoles(folder, tools ?? {});
  for (const tool of Object.keys(sort).filter((tool) => !roles.has(tool))) {
    folder.report(MANIFEST, `sort.${tool}: no such tool is listed under tools`);
  }
  return {
    name,
    policy: policy ? folder.fields(MANIFEST, "policy", policyShape, policy) : {},
    untested: Object.keys(tested_calls).filter((tool) => tested_calls[tool] === 0),
    timeZone: time_zone,
    shared,
    roles,
    sortHints: new Map(Object.entries(sort)),
  };
}
