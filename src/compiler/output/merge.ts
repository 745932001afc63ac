// Joins the compiler's documents with people's edits, so that what is kept still has all that it depends on.
import { CHECKLIST } from "../../bundle/checklist.js";
import { assumePassed, formatRule, idsOf, parseRule, type Rule } from "../../bundle/rule.js";
import { type Check, type ChecklistDocument, filesOf, type ToolDocument } from "./documents.js";
import type { Edits } from "./edits.js";

export const entriesOf = <T>(record: Record<string, T> = {}): Map<string, T> => new Map(Object.entries(record));
const byId = <T extends Check>(checks: readonly T[] = []): Map<string, T> => new Map(checks.map((c) => [c.id, c]));

function conjunctsOf(rule: Rule): Rule[] {
  return typeof rule !== "string" && rule.operator === "and" ? rule.operands.flatMap(conjunctsOf) : [rule];
}

/** A rule is merged as the set of things that it requires. */
function requirementsOf(text: string | undefined): Map<string, Rule> {
  return new Map((text ? conjunctsOf(parseRule(text)) : []).map((part) => [formatRule(part), part]));
}

function mergeQuestions(
  edits: Edits,
  file: string,
  present: ToolDocument | undefined,
  made: ToolDocument,
): Pick<ToolDocument, "questions" | "rule"> {
  const [theirs, theirRule] = [byId(present?.questions), requirementsOf(present?.rule)];
  const questions = edits.pickEach(`${file} questions`, theirs, byId(made.questions));
  const parts = [...edits.pickEach(`${file} rule`, theirRule, requirementsOf(made.rule)).values()];
  const named = new Set(parts.flatMap(idsOf));
  const isOrphan = (id: string): boolean => !named.has(id) && edits.isEdited(`${file} questions.${id}`, theirs.get(id));
  parts.push(...[...theirRule.values()].filter((part) => idsOf(part).some(isOrphan)));

  const deleted = new Set<string>();
  for (const id of parts.flatMap(idsOf).filter((id) => !questions.has(id))) {
    const needed = theirs.get(id);
    if (needed) questions.set(id, edits.hold(`${file} questions.${id}`, needed));
    else deleted.add(id);
  }
  const rule = formatRule(assumePassed({ operator: "and", operands: parts }, deleted));
  return { questions: [...questions.values()], rule: rule || undefined };
}

/** Code that a person has changed keeps its own kinds of violation. */
export function mergeTool(
  edits: Edits,
  tool: string,
  present: ToolDocument | undefined,
  made: ToolDocument,
  keepsCode: boolean,
): ToolDocument {
  const file = filesOf(tool).checks;
  const picked = edits.pickEach(`${file} violations`, byId(present?.violations), byId(made.violations));
  const violations =
    keepsCode && present
      ? present.violations?.map((kind) => edits.hold(`${file} violations.${kind.id}`, kind))
      : [...picked.values()];
  const asSet = (names: readonly string[] = []): Map<string, string> => new Map(names.map((name) => [name, name]));
  const names = edits.pickEach(`${file} arguments`, asSet(present?.arguments), asSet(made.arguments));
  const { questions, rule } = mergeQuestions(edits, file, present, made);
  const isUsed = (name: string): boolean => Boolean(questions?.some(({ text }) => text.includes(`{${name}}`)));
  const used = [...made.arguments, ...(present?.arguments ?? [])].filter(isUsed);
  return { arguments: [...new Set([...names.keys(), ...used])], derive: present?.derive, violations, questions, rule };
}

export function mergeChecklist(
  edits: Edits,
  present: ChecklistDocument | undefined,
  made: ChecklistDocument,
): ChecklistDocument {
  const theirs = entriesOf(present?.problems);
  const problems = edits.pickEach(`${CHECKLIST} problems`, theirs, entriesOf(made.problems));
  const steps = [...edits.pickEach(`${CHECKLIST} steps`, byId(present?.steps), byId(made.steps)).values()];
  for (const id of steps.flatMap((step) => step.problems).filter((id) => !problems.has(id) && theirs.has(id)))
    problems.set(id, edits.hold(`${CHECKLIST} problems.${id}`, theirs.get(id) as string));
  return {
    give_up: edits.pick(`${CHECKLIST} give_up`, present?.give_up, made.give_up),
    problems: Object.fromEntries(problems),
    steps: steps
      .map((step) => ({ ...step, problems: step.problems.filter((id) => problems.has(id)) }))
      .filter((step) => step.problems.length > 0),
  };
}
