import { Composer, type CST, type Document, isScalar, Lexer, LineCounter, Parser, visit } from "yaml";
import { InputError, messageOf } from "../errors.js";
import { INPUT_LIMITS, inMebibytes } from "../limits.js";

const MAX_LISTED_ERRORS = 20;

type Fault = [offset: number, message: string];

/** Stops at a limit, before the text has cost much. */
function* tokensOf(text: string, lines: LineCounter): Generator<CST.Token> {
  const { values, depth, yamlAliases } = INPUT_LIMITS;
  const parser = new Parser(lines.addNewLine);
  let [lexemes, aliases] = [0, 0];
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (++lexemes > values) throw new InputError(`it has more than ${values} tokens`);
    if (/^\*\S+$/.test(lexeme) && ++aliases > yamlAliases)
      throw new InputError(`it has more than ${yamlAliases} aliases`);
    // The stack also holds the document and a scalar.
    if (parser.stack.length > depth + 2) throw new InputError(`it is nested more than ${depth} levels deep`);
  }
  yield* parser.end();
}

/** The library's own check compares each key with all the others. */
function repeatedKeys(document: Document): Fault[] {
  const faults: Fault[] = [];
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const key of items.map(({ key }) => key).filter(isScalar)) {
        if (seen.has(String(key.value))) faults.push([key.range?.[0] ?? 0, "Map keys must be unique"]);
        seen.add(String(key.value));
      }
    },
  });
  return faults;
}

/** A few aliases can stand for gigabytes, or for themselves. The library's own cap would refuse a record that 101 cases share. */
function requireModestExpansion(value: unknown): void {
  let { values, characters }: { values: number; characters: number } = INPUT_LIMITS;
  JSON.stringify(value, (key, each) => {
    characters -= key.length + (typeof each === "string" ? each.length : 0);
    if (--values >= 0 && characters >= 0) return each;
    throw new InputError(
      `its aliases stand for more than ${INPUT_LIMITS.values} values or ${inMebibytes(INPUT_LIMITS.characters)}`,
    );
  });
}

/** The value of one YAML document, or what is wrong with it. */
export function readYaml(text: string): { value?: unknown; problems: string[] } {
  const lines = new LineCounter();
  try {
    const composer = new Composer({ uniqueKeys: false, logLevel: "error" });
    const [document, second] = composer.compose(tokensOf(text, lines), true, text.length);
    const { errors } = document as Document;
    const faults = [
      ...errors.map(({ pos, message }): Fault => [pos[0], message]),
      ...repeatedKeys(document as Document),
    ];
    if (second) faults.push([second.range[0], "a second document starts here, and a file holds only one"]);
    const problems = faults
      .slice(0, MAX_LISTED_ERRORS)
      .map(([at, message]) => `line ${lines.linePos(at).line}: ${message}`);
    if (problems.length > 0) return { problems };
    const value = document?.toJS({ maxAliasCount: -1 });
    requireModestExpansion(value);
    return { value, problems };
  } catch (error) {
    return { problems: [messageOf(error).replace(/^Converting circular.*/s, "an alias stands inside its own anchor")] };
  }
}
