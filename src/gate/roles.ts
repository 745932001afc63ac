import type { Bundle, ToolRole } from "../bundle/bundle.js";
import { ROLES } from "../bundle/bundle.js";
import { InputError } from "../errors.js";
import type { Checkers, Step } from "./step.js";

const NAMESPACE = /^.*(?:__|[./:])/s;

const lettersOf = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** The bundle's name for a tool. Frameworks prefix and respell names, and that must not slip a call past its checks. */
export function listedName(name: string, bundle: Bundle | undefined): string {
  if (!bundle || bundle.roles.has(name)) return name;
  const spellings = [name, name.replace(NAMESPACE, "")].map(lettersOf);
  const matches = [...bundle.roles.keys()].filter((listed) => spellings.includes(lettersOf(listed)));
  return matches.find((listed) => bundle.writes.has(listed)) ?? matches[0] ?? name;
}

/** The bundle has the last word, then the caller, then the tool's own annotation. A tool that may do anything writes. */
export function roleOf(name: string, step: Step, { bundle, roles, preset, tools }: Checkers): ToolRole {
  const stated = bundle?.roles.get(name) ?? ROLES.find((role) => roles?.[role]?.includes(name));
  if (stated) return stated;
  // Most frameworks drop annotations from the definitions that they send, so the gate's own count too.
  if (!bundle) return step.tools()?.get(name)?.isReadOnly || tools?.get(name)?.isReadOnly ? "read" : "write";
  // A likeness to a listed name can add checks, and never takes any away.
  return preset === "paper" && !bundle.writes.has(listedName(name, bundle)) ? "read" : "write";
}

/** A misspelt or contradicted name would leave a tool in another mode than the operator thinks. */
export function requireConsistentNames({ bundle, roles, shadow, tools }: Checkers): void {
  const stated = new Map(bundle?.roles);
  for (const role of ROLES) {
    for (const name of roles?.[role] ?? []) {
      const other = stated.get(name) ?? role;
      if (other !== role) throw new InputError(`options.roles.${role}: ${name} already has the role ${other}`);
      stated.set(name, role);
    }
  }
  const isUnknown = (name: string): boolean => tools !== undefined && !tools.has(name) && !stated.has(name);
  const unknown = Array.isArray(shadow) && shadow.find(isUnknown);
  if (unknown) throw new InputError(`options.shadow: there is no tool named ${unknown}`);
}
