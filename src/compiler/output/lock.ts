import { z } from "zod";
import { isRecord, readJson, readShape } from "../../conversation/shape.js";
import { InputError, messageOf } from "../../errors.js";
import { sha256Of } from "../../sha256.js";

export const LOCK = "compiled.json";
const FORMAT = 1;

const outline = z.object({ prompt: z.string(), shown: z.array(z.string()), made: z.array(z.string()) });
const schema = z.object({
  format: z.literal(FORMAT, `expected ${FORMAT}; a later format needs a newer kevgate`),
  /** A hash of each line, by which citations follow their lines into a changed policy. */
  policy: z.string(),
  /** The numbers of the lines that the LLM took for background. */
  background: z.string(),
  items: z.record(z.string(), z.string()),
  outlines: z.record(z.string(), outline),
});
export type LockData = z.output<typeof schema>;

/** An item is a file's name, and after a space the part of it. */
export const fileOf = (item: string): string => item.split(" ")[0] as string;

/** The order of keys, and space around a text, mean nothing. */
export function hashOf(value: unknown): string | undefined {
  const canonical = (_: string, each: unknown): unknown => {
    if (typeof each === "string") return each.trim();
    return isRecord(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each;
  };
  return value === undefined ? undefined : sha256Of(JSON.stringify(value, canonical)).slice(0, 10);
}

/** What the last compile wrote, by which the next one tells people's edits from its own work. */
export class Lock {
  readonly last: LockData | undefined;
  readonly next: LockData;

  constructor(text: string | undefined, policyLines: readonly string[]) {
    try {
      this.last = text === undefined ? undefined : readShape(schema, readJson(text), "");
    } catch (cause) {
      throw new InputError(`${LOCK}: ${messageOf(cause)}`, { cause });
    }
    this.next = { format: FORMAT, policy: policyLines.map(hashOf).join(" "), background: "", items: {}, outlines: {} };
  }

  record(item: string, hash: string | undefined): void {
    if (hash === undefined) delete this.next.items[item];
    else this.next.items[item] = hash;
  }

  /**
   * The checks of the last compile, for a prompt that has changed since. An unchanged prompt is shown what it was
   * shown then, so that its stored answer still fits.
   */
  outlineFor(file: string, prompt: string): string[] {
    const last = this.last?.outlines[file];
    const hash = hashOf(prompt) as string;
    const shown = (last?.prompt === hash ? last.shown : last?.made) ?? [];
    this.next.outlines[file] = { prompt: hash, shown, made: [] };
    return shown;
  }

  setOutline(file: string, made: string[]): void {
    Object.assign(this.next.outlines[file] ?? {}, { made });
  }

  /** For a bundle of these files. */
  textFor(files: ReadonlyMap<string, string>): string {
    const sorted = (entries: object): object =>
      Object.fromEntries(
        Object.entries(entries)
          .filter(([item]) => files.has(fileOf(item)))
          .sort(),
      );
    const { items, outlines } = this.next;
    return `${JSON.stringify({ ...this.next, items: sorted(items), outlines: sorted(outlines) }, null, 2)}\n`;
  }
}
