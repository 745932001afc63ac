import { parse } from "yaml";
import { CHECKLIST } from "../../bundle/checklist.js";
import { MANIFEST } from "../../bundle/manifest.js";
import { type Policy, parsePolicy } from "../../bundle/policy.js";
import { InputError } from "../../errors.js";
import type { ToolAnswer } from "../steps/tool.js";
import {
  type ChecklistDocument,
  casesDocument,
  filesOf,
  type ManifestDocument,
  POLICY,
  SHARED,
  TOOL_FILE,
  type ToolDocument,
  toolDocument,
} from "./documents.js";
import { Edits } from "./edits.js";
import { hashOf, LOCK, Lock } from "./lock.js";
import { mergeChecklist, mergeManifest, mergeTool } from "./merge.js";
import { Present } from "./present.js";
import { commentsIn, yamlText } from "./yaml-text.js";

/** Collects the new bundle's files, each joined with the edits that people made to the present one. */
export class Assembly {
  readonly files = new Map<string, string>();
  readonly lock: Lock;
  readonly edits: Edits;
  /** As it is in the folder. */
  readonly manifest: ManifestDocument | undefined;
  /** The files whose edits are kept. */
  readonly #present: Present;

  constructor(
    private readonly found: Present,
    private readonly policy: Policy,
    discardEdits = false,
  ) {
    this.#present = discardEdits ? new Present() : found;
    this.lock = new Lock(this.#present.texts.get(LOCK), policy.lines);
    this.edits = new Edits(this.lock, (file) => this.#present.texts.has(file));
    this.manifest = this.#present.document(MANIFEST);
  }

  /** The policy's file is replaced only if it is the compiler's own copy: any other may be the only one there is. */
  addPolicy(): void {
    const present = this.found.texts.get(POLICY);
    const isSame = present !== undefined && parsePolicy(present).sha256 === this.policy.sha256;
    const isCopy = present === undefined || (this.found.owns(POLICY) && (isSame || !this.#isEdited(POLICY)));
    if (!isCopy && !isSame)
      throw new InputError(`the folder's ${POLICY} is not the policy being compiled: compile it, or move it away`);
    const text = isSame ? present : `${this.policy.lines.join("\n")}\n`;
    this.files.set(POLICY, text);
    if (isCopy) this.lock.record(POLICY, hashOf(text));
  }

  /** Edited code relies on the helpers as they are, so they are written anew only while all code is the compiler's. */
  async addShared(writes: readonly string[], write: () => Promise<string | undefined>): Promise<string | undefined> {
    const present = this.#present.texts.get(SHARED);
    const isHeld =
      present && [SHARED, ...writes.map((tool) => filesOf(tool).code)].some((file) => this.#isEdited(file));
    const shared = isHeld ? this.edits.hold(SHARED, present) : this.edits.pick(SHARED, present, await write());
    if (shared !== undefined) this.files.set(SHARED, shared);
    return shared;
  }

  addTool(tool: string, answer: ToolAnswer): void {
    const { checks, code, cases } = filesOf(tool);
    const keepsCode = this.#isEdited(code);
    const present = this.#present.document<ToolDocument>(checks);
    this.#addYaml(checks, mergeTool(this.edits, checks, present, toolDocument(answer), keepsCode && !!present));
    this.#addText(code, `${answer.code}\n`);
    const theirCases = keepsCode && this.#present.texts.get(cases);
    if (theirCases) this.files.set(cases, this.edits.hold(cases, theirCases));
    else this.#addText(cases, yamlText(casesDocument(tool, answer)));
    this.lock.setOutline(checks, [
      ...answer.violations.map(({ id, text }) => `violation ${id}: ${text}`),
      ...answer.questions.map(({ id, text }) => `question ${id}: ${text}`),
    ]);
  }

  /** With none made, one that a person wrote is kept. Returns the give-up phrases in force. */
  addChecklist(made: ChecklistDocument | undefined, giveUp: string[] | undefined): string[] | undefined {
    const present = this.#present.document<ChecklistDocument>(CHECKLIST);
    if (!made && !present) return undefined;
    const merged = mergeChecklist(this.edits, present, made ?? { problems: {}, steps: [] });
    if (giveUp) this.edits.cede(`${CHECKLIST} give_up`);
    this.#addYaml(CHECKLIST, { ...merged, give_up: giveUp ?? merged.give_up });
    this.lock.setOutline(CHECKLIST, [
      ...Object.entries(made?.problems ?? {}).map(([id, text]) => `problem ${id}: ${text}`),
      ...(made?.steps ?? []).map(({ id, step }) => `step ${id}: ${step}`),
    ]);
    return giveUp ?? merged.give_up;
  }

  addManifest(made: ManifestDocument): void {
    const madeBefore = this.lock.last?.background.match(/\d+/g)?.map(Number);
    this.#addYaml(MANIFEST, mergeManifest(this.edits, this.manifest, made, madeBefore));
    this.lock.next.background = made.policy.background?.join(" ") ?? "";
  }

  get steps(): string[] {
    return parse(this.files.get(MANIFEST) as string).steps;
  }

  addStep(step: string): void {
    const manifest = this.files.get(MANIFEST) as string;
    this.files.set(MANIFEST, yamlText({ ...parse(manifest), steps: [...this.steps, step] }, manifest));
  }

  /** Adds the lock, and returns the files that the bundle no longer has. */
  finish(): string[] {
    const left = [...this.found.texts.keys()].filter((file) => !this.files.has(file) && file !== LOCK);
    const stray = left.find((file) => (file === CHECKLIST || TOOL_FILE.test(file)) && !this.found.owns(file));
    if (stray) throw new InputError(`${stray} would be taken for a part of the bundle: move it away`);
    const obsolete = left.filter((file) => this.found.owns(file));
    const edited = obsolete.find((file) => !this.#retire(file));
    if (edited) throw new InputError(`${edited} has your edits, and the bundle no longer needs it: move it away`);
    this.files.set(LOCK, this.lock.textFor(this.files));
    return obsolete;
  }

  /** Merges a file with nothing. False if something of a person's is left. */
  #retire(file: string): boolean {
    const text = this.#present.texts.get(file);
    if (text === undefined || !TOOL_FILE.test(file)) return this.edits.pick(file, text, undefined) === undefined;
    const { derive, violations, questions } = mergeTool(this.edits, file, parse(text), { arguments: [] }, false);
    return derive === undefined && !violations?.length && !questions?.length && commentsIn(text).length === 0;
  }

  #isEdited(file: string): boolean {
    return this.edits.isEdited(file, this.#present.texts.get(file));
  }

  #addText(file: string, made: string): void {
    this.files.set(file, this.edits.pick(file, this.#present.texts.get(file), made) as string);
  }

  #addYaml(file: string, document: object): void {
    this.files.set(file, yamlText(document, this.#present.texts.get(file)));
  }
}
