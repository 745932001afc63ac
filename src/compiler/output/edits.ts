import { isRecord } from "../../conversation/shape.js";
import { hashOf, type Lock } from "./lock.js";
import { diffPolicies, type PolicyDiff } from "./policy-diff.js";

export interface Change {
  /** A file, and the part of it, such as `tools/refund.yaml questions.agreed`. */
  item: string;
  /** `kept` is a person's edit. `review` is one that rests on policy lines which have since changed. */
  change: "added" | "changed" | "removed" | "kept" | "review";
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
    return this.hasFile(item.split(" ")[0] as string) && hashOf(present) !== this.lock.last?.items[item];
  }

  pick<T>(item: string, present: T | undefined, made: T | undefined): T | undefined {
    const hash = hashOf(made);
    if (hash) this.lock.next.items[item] = hash;
    if (hashOf(this.renumbered(present)) === hash) return made;
    if (this.isEdited(item, present)) return this.#keep(item, present);
    this.#changes.set(item, present === undefined ? "added" : made === undefined ? "removed" : "changed");
    return made;
  }

  /** For the members of a list or map. */
  pickEach<T>(group: string, present: ReadonlyMap<string, T>, made: ReadonlyMap<string, T>): Map<string, T> {
    const picked = new Map<string, T>();
    for (const key of new Set([...made.keys(), ...present.keys()])) {
      const value = this.pick(`${group}.${key}`, present.get(key), made.get(key));
      if (value !== undefined) picked.set(key, value);
    }
    return picked;
  }

  /** Leaves an item as it is, edited or not, because an edit depends on it. */
  hold<T>(item: string, present: T): T {
    const hash = this.lock.last?.items[item];
    const isEdited = this.isEdited(item, present);
    if (hash) this.lock.next.items[item] = isEdited ? hash : (hashOf(this.renumbered(present)) as string);
    return this.#keep(item, present);
  }

  /** With the lines that it cites followed into the new policy. */
  renumbered<T>(value: T): T {
    if (!isRecord(value) || !Array.isArray(value.lines)) return value;
    return { ...value, lines: [...new Set(value.lines.map(this.policy.lineOf))] };
  }

  #keep<T>(item: string, present: T): T {
    const { added, removed } = this.policy;
    // Nothing says which lines a piece of code rests on.
    const isStale = item.endsWith(".js")
      ? added.length + removed.length > 0
      : Object(present).lines?.some((line: number) => removed.includes(line));
    this.#changes.set(item, isStale ? "review" : "kept");
    return this.renumbered(present);
  }
}
