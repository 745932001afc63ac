import { isRecord } from "../../conversation/shape.js";
import { fileOf, hashOf, type Lock } from "./lock.js";
import { diffPolicies, type PolicyDiff } from "./policy-diff.js";

export interface Change {
  /** A file, and the part of it, such as `tools/refund.yaml questions.agreed`. */
  item: string;
  /**
   * `kept` is a person's edit, or what one depends on. `review` is one under which the policy has changed, or which the
   * compiler no longer makes. `withheld` is a check of the compiler's that an edit keeps out of force.
   */
  change: "added" | "changed" | "removed" | "kept" | "review" | "withheld";
}

/** Decides, item by item, between what is in the folder and what the compiler has made. A person's edit wins. */
export class Edits {
  readonly policy: PolicyDiff;
  readonly #changes = new Map<string, Change["change"]>();

  /** `hasFile` says which files are there: whoever deletes one asks for the compiler's. */
  constructor(
    private readonly lock: Lock,
    private readonly hasFile: (file: string) => boolean,
  ) {
    this.policy = diffPolicies((lock.last ?? lock.next).policy.split(" "), lock.next.policy.split(" "));
  }

  /** Empty for a first compile. */
  get changes(): Change[] {
    return this.lock.last ? [...this.#changes].map(([item, change]) => ({ item, change })) : [];
  }

  isEdited(item: string, present: unknown): boolean {
    return this.hasFile(fileOf(item)) && hashOf(present) !== this.lock.last?.items[item];
  }

  /** The members of a list or map that the compiler once wrote and a person has deleted. */
  deletedFrom(group: string, present: ReadonlyMap<string, unknown>): string[] {
    const items = this.hasFile(fileOf(group)) ? Object.keys(this.lock.last?.items ?? {}) : [];
    const keys = items.flatMap((item) => (item.startsWith(`${group}.`) ? item.slice(group.length + 1) : []));
    return keys.filter((key) => !present.has(key));
  }

  pick<T>(item: string, present: T | undefined, made: T | undefined): T | undefined {
    const [last, isEdited] = [this.lock.last?.items[item], this.isEdited(item, present)];
    // What a person added stays theirs, whatever the compiler comes to make.
    if (isEdited && last === undefined) return this.#keep(item, present);
    // A deletion is remembered, in case the compiler makes the item again.
    this.lock.record(item, hashOf(made) ?? (isEdited && present === undefined ? last : undefined));
    if (hashOf(this.#renumbered(present)) === hashOf(made)) return made;
    if (isEdited) return this.#keep(item, present, made === undefined);
    this.#changes.set(item, present === undefined ? "added" : made === undefined ? "removed" : "changed");
    return made;
  }

  /** For the members of a list or map. They stay in their present order, and new ones come last. */
  pickEach<T>(group: string, present: ReadonlyMap<string, T>, made: ReadonlyMap<string, T>): Map<string, T> {
    const picked = new Map<string, T>();
    for (const key of new Set([...present.keys(), ...made.keys(), ...this.deletedFrom(group, present)])) {
      const value = this.pick(`${group}.${key}`, present.get(key), made.get(key));
      if (value !== undefined) picked.set(key, value);
    }
    return picked;
  }

  /** Leaves an item as it is, edited or not, because an edit depends on it. */
  hold<T>(item: string, present: T): T {
    const last = this.lock.last?.items[item];
    this.lock.record(item, this.isEdited(item, present) ? last : hashOf(this.#renumbered(present)));
    return this.#keep(item, present, this.#changes.get(item) === "removed");
  }

  /** From now on, whatever stands there counts as a person's. */
  cede(item: string): void {
    this.lock.record(item, undefined);
  }

  withhold(item: string): void {
    this.#changes.set(item, "withheld");
  }

  /** With the lines that it cites followed into the new policy. */
  #renumbered<T>(value: T): T {
    if (!isRecord(value) || !Array.isArray(value.lines)) return value;
    return { ...value, lines: [...new Set(value.lines.map(this.policy.lineOf))] };
  }

  #keep<T>(item: string, present: T, isDropped = false): T {
    const { added, removed } = this.policy;
    // Nothing says which lines a whole file rests on.
    const isStale =
      item === fileOf(item)
        ? added.length + removed.length > 0
        : Object(present).lines?.some((line: number) => removed.includes(line));
    this.#changes.set(item, isStale || isDropped ? "review" : "kept");
    return this.#renumbered(present);
  }
}
