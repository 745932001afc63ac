import type { ToolRole } from "../bundle/bundle.js";
import { ROLES } from "../bundle/bundle.js";
import { MANIFEST } from "../bundle/manifest.js";
import { InputError } from "../errors.js";
import type { Assembly } from "./output/assembly.js";
import type { Survey } from "./steps/survey.js";

export interface ToolChoice {
  name: string;
  role: ToolRole;
  reason: string;
}

type RoleLists = Partial<Record<ToolRole, readonly string[]>>;

function rolesIn(lists: RoleLists = {}): Map<string, ToolRole> {
  return new Map(ROLES.flatMap((role) => (lists[role] ?? []).map((name) => [name, role] as const)));
}

/** The options come first, then edits to the manifest, then the LLM's proposal. */
export function chooseRoles({ tools }: Survey, { edits, manifest }: Assembly, given: RoleLists): ToolChoice[] {
  const [present, overrides, group] = [rolesIn(manifest?.tools), rolesIn(given), `${MANIFEST} tools`];
  // Only a person can take a tool's checks away.
  const proposed = new Map(tools.map(({ name, role }) => [name, present.get(name) === "write" ? "write" : role]));
  const roles = new Map([...edits.pickEach(group, present, proposed), ...overrides]);
  return [...roles].map(([name, role]) => {
    if (role === "write" && !proposed.has(name))
      throw new InputError(`${MANIFEST} lists ${name} under tools.write, and the definitions have no such tool`);
    if (overrides.has(name) || role !== proposed.get(name)) edits.cede(`${group}.${name}`);
    const agreed = tools.find((tool) => tool.name === name && tool.role === role);
    return { name, role, reason: agreed?.reason ?? (overrides.has(name) ? "Your choice." : "As in the bundle.") };
  });
}
