export interface Target<Input = unknown> {
  /** How many inputs `make` gives at a time, where one alone costs too much. `read` then counts those that it took. */
  batch?: number;
  make(mutator: Mutator): Input;
  /** Refuses by returning false or throwing an InputError. It calls `passed` after its first check, where more follow. */
  read(input: Input, passed: () => void): unknown;
}

export function target<Input>(make: Target<Input>["make"], read: Target<Input>["read"]): Target {
  return { make, read } as Target;
}

const CHARACTERS = [..."{}[](),:\"'\\/ \t\r\n-+.019eEaZ_#&*!|>%é\0\u00a0\u2028\ufeff😀", "\ud800"];
const KEYS = ["__proto__", "constructor", "toString", "length", "0", ""];
const VALUES = [
  null,
  true,
  false,
  0,
  -1,
  1,
  1.5,
  1e21,
  "",
  " ",
  "x",
  "{",
  "{}",
  "2026-02-30",
  ...KEYS,
  [],
  {},
  [null],
  [[]],
  [{}],
];

type Entry = [key: string, value: unknown];

function entriesIn(value: unknown): Entry[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap((entry) => [entry, ...entriesIn(entry[1])]);
}

/** Makes a few small changes to valid samples, so that many inputs get deep into a parser. */
export class Mutator {
  readonly #entries = new WeakMap<object, Entry[]>();

  constructor(readonly random: () => number) {}

  below(limit: number): number {
    return Math.floor(this.random() * limit);
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)] as T;
  }

  /** Inserts, deletes, repeats and splices, with `words` of the format among what it inserts. */
  text(samples: readonly string[], words: readonly string[] = CHARACTERS): string {
    let text = this.pick(samples);
    do {
      const from = this.below(text.length + 1);
      const to = from + this.pick([0, 0, 1, 1, this.below(12)]);
      const piece = this.pick([
        "",
        this.pick(words),
        this.pick(words),
        this.pick(CHARACTERS),
        text.slice(from, to).repeat(this.pick([2, 2, 40])),
        this.pick(samples).slice(this.below(text.length), this.below(text.length)),
      ]);
      text = text.slice(0, from) + piece + text.slice(to);
    } while (this.random() < 0.4);
    return text;
  }

  /** A sample with members dropped, repeated, replaced or added. Unchanged parts are the sample's own objects. */
  value<T>(samples: readonly T[]): T {
    const entries = this.#entries.get(samples) ?? entriesIn(samples);
    this.#entries.set(samples, entries);
    let value: unknown = this.pick(samples);
    do value = this.#changed(value, entries);
    while (this.random() < 0.5);
    return value as T;
  }

  #changed(value: unknown, known: readonly Entry[]): unknown {
    const [newKey, newValue] = this.random() < 0.6 ? this.pick(known) : [this.pick(KEYS), this.pick(VALUES)];
    if (typeof value === "string" && this.random() < 0.3) return this.text([value]);
    if (typeof value !== "object" || value === null) return newValue;
    const entries: Entry[] = Object.entries(value);
    const at = this.below(entries.length);
    const [key, member] = entries[at] ?? [newKey, newValue];
    const action = this.below(12);
    if (action === 0) entries.splice(at, 1);
    else if (action === 1) entries.push([newKey, newValue]);
    else if (action === 2) entries.splice(this.below(entries.length), 0, [key, member]);
    else entries[at] = [key, action === 3 ? newValue : this.#changed(member, known)];
    return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  }
}
