import { join } from "node:path";
import { ROLES } from "../bundle/bundle.js";
import { TOOL_NAME } from "../bundle/manifest.js";
import { type Policy, parsePolicy } from "../bundle/policy.js";
import { readTools, type Tools } from "../conversation/tools.js";
import { InputError } from "../errors.js";
import { validatorFor } from "../gate/checks/arguments.js";
import { cacheDir } from "../models/cache-dir.js";
import { readText } from "../read-text.js";
import { Asker } from "./llm/asker.js";
import { openLlm } from "./llm/clients.js";
import { isLlm, type Settings } from "./options.js";

/** Far more than a judge can read beside a conversation. */
const MAX_POLICY_LENGTH = 500_000;

export async function readPolicy(path: string): Promise<Policy> {
  const text = await readText(path);
  if (!text.trim()) throw new InputError(`${path} is empty`);
  if (text.includes("\0")) throw new InputError(`${path} is not Markdown or plain text in UTF-8`);
  if (text.length > MAX_POLICY_LENGTH) throw new InputError(`${path} has more than ${MAX_POLICY_LENGTH} characters`);
  return parsePolicy(text);
}

export function toolsOf({ tools: definitions, roles }: Settings): Tools {
  const tools = readTools(definitions);
  if (tools.size === 0) throw new InputError("tools: there is no tool definition");
  // Each tool gets files, and a Mac's disk does not tell their names apart by case.
  const names = new Set<string>();
  for (const [name, { schema }] of tools) {
    if (!TOOL_NAME.test(name)) throw new InputError(`tools: "${name}" has more than letters, digits, _, . and -`);
    if (names.size === names.add(name.toLowerCase()).size) throw new InputError(`tools: two are named ${name}`);
    validatorFor(name, schema);
  }
  const overridden = ROLES.flatMap((role) => roles[role] ?? []);
  for (const [index, name] of overridden.entries()) {
    if (!tools.has(name)) throw new InputError(`roles: there is no tool named ${name}`);
    if (overridden.indexOf(name) < index) throw new InputError(`roles: ${name} is listed twice`);
  }
  return tools;
}

export async function openAsker({ llm: given, exchange, answers, ...settings }: Settings): Promise<Asker> {
  const llm = given && (isLlm(given) ? given : await openLlm(given));
  const folder = exchange ?? answers ?? join(cacheDir(), "compiler", `model-${encodeURIComponent(llm?.model ?? "")}`);
  return new Asker(folder, llm, settings);
}
