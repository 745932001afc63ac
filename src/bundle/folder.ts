import { realpath } from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { z } from "zod";
import { describeIssues } from "../conversation/shape.js";
import { messageOf } from "../errors.js";
import { INPUT_LIMITS } from "../limits.js";
import { readText } from "../read-text.js";
import { sha256Of } from "../sha256.js";
import { readYaml } from "./yaml.js";

type Fields<Shape extends Record<string, z.ZodType>> = { [Key in keyof Shape]?: z.output<Shape[Key]> };

/** Making a schema costs far more than using it. */
const schemas = new WeakMap<object, z.ZodType>();

function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

/** Reads a bundle's files. It collects problems and carries on, so that one load reports them all. */
export class BundleFolder {
  readonly problems: string[] = [];
  readonly #texts = new Map<string, string>();

  /** `root` is a real path, with no links in it. */
  constructor(readonly root: string) {}

  report(file: string, problem: string): undefined {
    this.problems.push(`${file}: ${problem}`);
  }

  async text(file: string): Promise<string | undefined> {
    const path = resolve(this.root, file);
    const target = isInside(this.root, path) ? await realpath(path).catch(() => undefined) : path;
    if (target === undefined) return this.report(file, "the file is missing");
    if (!isInside(this.root, target)) return this.report(file, "the path leaves the bundle's folder");
    try {
      const text = await readText(target, INPUT_LIMITS.bundleFileBytes);
      this.#texts.set(file, text.trimEnd());
      return text;
    } catch (error) {
      return this.report(file, messageOf(error));
    }
  }

  /** Undefined when the file has a problem that hides its content. */
  async yaml(file: string): Promise<unknown> {
    const text = await this.text(file);
    if (text === undefined) return undefined;
    const { value, problems } = readYaml(text);
    for (const problem of problems) this.report(file, problem);
    return value;
  }

  /** Checks a mapping and returns the fields that are valid, so that later checks can still use them. */
  fields<Shape extends Record<string, z.ZodType>>(
    file: string,
    field: string,
    shape: Shape,
    value: unknown,
  ): Fields<Shape> {
    const strict = schemas.get(shape) ?? z.strictObject(shape);
    schemas.set(shape, strict);
    const { error } = strict.safeParse(value, {
      error: ({ input }) => (input === undefined ? "is required" : undefined),
    });
    for (const problem of error ? describeIssues(error, field) : []) this.report(file, problem);
    const valid = Object.entries(shape).map(([key, schema]) => [key, schema.safeParse(Object(value)[key]).data]);
    return Object.fromEntries(valid) as Fields<Shape>;
  }

  hash(): string {
    return sha256Of(JSON.stringify([...this.#texts].sort(([a], [b]) => (a < b ? -1 : 1))));
  }
}
