// Joins the compiler's documents with people's edits, so that what is kept still has all that it depends on.
import { CHECKLIST } from "../../bundle/checklist.js";
import { MANIFEST } from "../../bundle/manifest.js";
import { idsOf, parseRule } from "../../bundle/rule.js";
import type { Check, ChecklistDocument, ManifestDocument, ToolDocument } from "./documents.js";
import type { Edits } from "./edits.js";
import { mergeRule } from "./merge-rule.js";

const entriesOf = <T>(record: Record<string, T> = {}): Map<string, T> => new Map(Object.entries(record));
const byId = <T extends Check>(checks: readonly T[] = []): Map<string, T> => new Map(checks.map((c) => [c.id, c]));
const byName = (names: readonly string[] = []): Map<string, string> => new Map(names.map((name) => [name, name]));
const idsWhere = (checks: Map<string, Check>, test: (check: Check) => unknown): Set<string> =>
  new Set([...checks.values()].filter(test).map(({ id }) => id));

function mergeQuestions(
  edits: Edits,
  file: string,
  present: ToolDocument | undefined,
  made: ToolDocument,
): Pick<ToolDocument, "questions" | "rule"> {
  const [group, theirs] = [`${file} questions`, byId(present?.questions)];
  const questions = edits.pickEach(group, theirs, byId(made.questions));
  const edited = idsWhere(theirs, (question) => edits.isEdited(`${group}.${question.id}`, question));
  const [deleted, disabled] = [new Set(edits.deletedFrom(group, theirs)), idsWhere(theirs, (each) => each.disabled)];
  const rule = mergeRule(edits, `${file} rule`, present?.rule, made.rule, { deleted, disabled, edited });
  if (rule === undefined) {
    // Without a rule, a file can hold no question that is switched on.
    for (const id of questions.keys()) edits.cede(`${group}.${id}`);
    const kept = [...questions.values()].filter(({ id }) => edited.has(id));
    return { questions: kept.map((question) => ({ ...question, disabled: true })) };
  }
  for (const id of idsOf(parseRule(rule)).filter((id) => !questions.has(id)))
    questions.set(id, edits.hold(`${group}.${id}`, theirs.get(id) as Check & { text: string }));
  return { questions: [...questions.values()], rule };
}

/** The kinds go with the code: a person's code keeps its own, and all that the compiler's code reports is declared. */
function mergeViolations(
  edits: Edits,
  group: string,
  present: ToolDocument["violations"],
  made: ToolDocument["violations"],
  keepsCode: boolean,
): ToolDocument["violations"] {
  const [theirs, ours] = [byId(present), byId(made)];
  if (keepsCode) {
    for (const id of ours.keys()) if (!theirs.has(id)) edits.withhold(`${group}.${id}`);
    return present?.map((kind) => edits.hold(`${group}.${kind.id}`, kind));
  }
  const picked = edits.pickEach(group, theirs, ours);
  const deleted = [...ours.values()].filter(({ id }) => !picked.has(id));
  return [...picked.values(), ...deleted.map((kind) => ({ ...kind, disabled: true }))];
}

export function mergeTool(
  edits: Edits,
  file: string,
  present: ToolDocument | undefined,
  made: ToolDocument,
  keepsCode: boolean,
): ToolDocument {
  const violations = mergeViolations(edits, `${file} violations`, present?.violations, made.violations, keepsCode);
  const { questions = [], rule } = mergeQuestions(edits, file, present, made);
  const names = edits.pickEach(`${file} arguments`, byName(present?.arguments), byName(made.arguments));
  const isUsed = (name: string): boolean => questions.some(({ text }) => text.includes(`{${name}}`));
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
  const ours = byId(made.steps.map((step) => ({ ...step, problems: step.problems.filter((id) => problems.has(id)) })));
  for (const { id } of [...ours.values()].filter((step) => step.problems.length === 0)) {
    ours.delete(id);
    edits.withhold(`${CHECKLIST} steps.${id}`);
  }
  const steps = [...edits.pickEach(`${CHECKLIST} steps`, byId(present?.steps), ours).values()];
  for (const id of steps.flatMap((step) => step.problems).filter((id) => !problems.has(id)))
    problems.set(id, edits.hold(`${CHECKLIST} problems.${id}`, theirs.get(id) as string));
  const give_up = edits.pick(`${CHECKLIST} give_up`, present?.give_up, made.give_up);
  return { give_up, problems: Object.fromEntries(problems), steps };
}

/** `madeBefore` is the background of the last compile. */
export function mergeManifest(
  edits: Edits,
  present: ManifestDocument | undefined,
  made: ManifestDocument,
  madeBefore: readonly number[] = [],
): ManifestDocument {
  // A line that has been reworded may now state a rule, so what was said of it no longer holds.
  const followed = (lines: readonly number[] = []): Set<number> =>
    new Set(lines.filter((line) => !edits.policy.removed.includes(line)).map(edits.policy.lineOf));
  const [before, theirs] = [followed(present && madeBefore), followed(present?.policy.background)];
  const ours = (made.policy.background ?? []).filter((line) => theirs.has(line) || !before.has(line));
  const background = [...new Set([...ours, ...theirs.difference(before)])].sort((a, b) => a - b);
  const sort = edits.pickEach(`${MANIFEST} sort`, entriesOf(present?.sort), entriesOf(made.sort));
  return {
    ...made,
    policy: { ...made.policy, background },
    sort: sort.size > 0 ? Object.fromEntries(sort) : undefined,
  };
}
