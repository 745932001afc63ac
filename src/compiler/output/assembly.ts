import { parse } from "yaml";
import type { ToolRole } from "../../bundle/bundle.js";
import { CHECKLIST } from "../../bundle/checklist.js";
import { MANIFEST } from "../../bundle/manifest.js";
import type { Policy } from "../../bundle/policy.js";
import { InputError } from "../../errors.js";
import type { ToolAnswer } from "../steps/tool.js";
import {
  type ChecklistDocument,
  casesDocument,
  filesOf,
  type ManifestDocument,
  POLICY,
  SHARED,
  type ToolDocument,
  toolDocument,
} from "./documents.js";
import { Edits } from "./edits.js";
import { LOCK, Lock } from "./lock.js";
import { entriesOf, mergeChecklist, mergeTool } from "./merge.js";
import type { Present } from "./present.js";
import { yamlText } from "./yaml-text.js";

export const ROLES = ["read", "write", "handoff"] as const;

export function rolesIn(lists: Partial<Record<ToolRole, readonly string[]>> = {}): Map<string, ToolRole> {
  return new Map(ROLES.flatMap((role) => (lists[role] ?? []).map((name) => [name, role] as const)));
}

/** Collects the new bundle's files, each joined with the edits that people made to the present one. */
export class Assembly {
  readonly files = new Map<string, string>();
  readonly lock: Lock;
  readonly edits: Edits;
  readonly presentManifest: ManifestDocument | undefined;

  constructor(
    private readonly present: Present,
    private readonly policy: Policy,
  ) {
    this.lock = new Lock(present.texts.get(LOCK), policy.lines);
    this.edits = new Edits(this.lock, (file) => present.texts.has(file));
    this.presentManifest = present.document(MANIFEST);
  }

  roles(proposed: ReadonlyMap<string, ToolRole>): Map<string, ToolRole> {
    return this.edits.pickEach(`${MANIFEST} tools`, rolesIn(this.presentManifest?.tools), proposed);
  }

  time(now: string | undefined, timeZone: string | undefined): { now?: string; timeZone?: string } {
    return {
      now: this.edits.pick(`${MANIFEST} policy.now`, this.presentManifest?.policy.now, now),
      timeZone: this.edits.pick(`${MANIFEST} time_zone`, this.presentManifest?.time_zone, timeZone),
    };
  }

  /** Edited code relies on the helpers as they are, so they are written anew only while all code is the compiler's. */
  async addShared(writes: readonly string[], write: () => Promise<string | undefined>): Promise<string | undefined> {
    const isHeld = [SHARED, ...writes.map((tool) => filesOf(tool).code)].some((file) => this.#isEdited(file));
    const present = this.present.texts.get(SHARED);
    const shared =
      isHeld && present ? this.edits.hold(SHARED, present) : this.edits.pick(SHARED, present, await write());
    if (shared) this.files.set(SHARED, shared);
    return shared;
  }

  addTool(tool: string, answer: ToolAnswer): void {
    const { checks, code, cases } = filesOf(tool);
    const keepsCode = this.#isEdited(code);
    const present = this.present.document<ToolDocument>(checks);
    this.#addYaml(checks, mergeTool(this.edits, tool, present, toolDocument(answer), keepsCode));
    this.#addText(code, `${answer.code}\n`);
    const theirCases = keepsCode && this.present.texts.get(cases);
    if (theirCases) this.files.set(cases, this.edits.hold(cases, theirCases));
    else this.#addText(cases, yamlText(casesDocument(tool, answer)));
    this.lock.setOutline(checks, [
      ...answer.violations.map(({ id, text }) => `violation ${id}: ${text}`),
      ...answer.questions.map(({ id, text }) => `question ${id}: ${text}`),
    ]);
  }

  /** Returns the give-up phrases in force. */
  addChecklist(made: ChecklistDocument, giveUp: string[] | undefined): string[] | undefined {
    const merged = mergeChecklist(this.edits, this.present.document(CHECKLIST), made);
    this.#addYaml(CHECKLIST, { ...merged, give_up: giveUp ?? merged.give_up });
    this.lock.setOutline(CHECKLIST, [
      ...Object.entries(made.problems).map(([id, text]) => `problem ${id}: ${text}`),
      ...made.steps.map(({ id, step }) => `step ${id}: ${step}`),
    ]);
    return giveUp ?? merged.give_up;
  }

  addManifest(made: ManifestDocument): void {
    const { edits, presentManifest: present } = this;
    const cited = (lines: number[] | undefined) => lines && { lines };
    const background = edits.pick(
      `${MANIFEST} background`,
      cited(present?.policy.background),
      cited(made.policy.background),
    );
    const sort = edits.pickEach(`${MANIFEST} sort`, entriesOf(present?.sort), entriesOf(made.sort));
    this.#addYaml(MANIFEST, {
      ...made,
      policy: { ...made.policy, background: background?.lines },
      sort: sort.size > 0 ? Object.fromEntries(sort) : undefined,
    });
    if (made.policy.file) this.#addText(POLICY, `${this.policy.lines.join("\n")}\n`);
  }

  get steps(): string[] {
    return parse(this.files.get(MANIFEST) as string).steps;
  }

  addStep(step: string): void {
    const manifest = this.files.get(MANIFEST) as string;
    this.files.set(MANIFEST, yamlText({ ...parse(manifest), steps: [...this.steps, step] }, manifest));
  }

  /** Adds the lock, and returns the files that the bundle no longer has. `found` includes those whose edits are discarded. */
  finish(found: Present): string[] {
    const isNeeded = (file: string): boolean => this.files.has(file) || file === LOCK || file === POLICY;
    // In the subfolders, only a tool's own files are the compiler's.
    const isOurs = (file: string): boolean => found.texts.has(file.replace(/^\w+\/(.*)\.\w+$/, "tools/$1.yaml"));
    const obsolete = [...found.texts.keys()].filter((file) => !isNeeded(file) && isOurs(file));
    const edited = obsolete.find((file) => this.#hasEdits(file));
    if (edited) throw new InputError(`${edited} has your edits, and the bundle no longer needs it: move it away`);
    this.files.set(LOCK, String(this.lock));
    return obsolete;
  }

  #isEdited(file: string): boolean {
    return this.edits.isEdited(file, this.present.texts.get(file));
  }

  #hasEdits(file: string): boolean {
    if (!/^tools\/.*\.yaml$/.test(file)) return this.#isEdited(file);
    const { questions = [], violations = [] } = this.present.document<ToolDocument>(file) ?? {};
    return Object.entries({ questions, violations }).some(([group, checks]) =>
      checks.some((check) => this.edits.isEdited(`${file} ${group}.${check.id}`, check)),
    );
  }

  #addText(file: string, made: string): void {
    this.files.set(file, this.edits.pick(file, this.present.texts.get(file), made) as string);
  }

  #addYaml(file: string, document: object): void {
    this.files.set(file, yamlText(document, this.present.texts.get(file)));
  }
}
