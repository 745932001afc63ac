import { parser } from "@lezer/python";
import { InputError } from "../../errors.js";

type Node = ReturnType<typeof parser.parse>["topNode"];

export interface PythonCall {
  name: string;
  arguments: Record<string, unknown>;
}

const PUNCTUATION = new Set(["(", ")", "[", "]", "{", "}", ",", ":", "Comment"]);
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-7]{1,3}|[\n\\'"abfnrtv])/g;
const CONTROLS: Record<string, string> = { "\n": "", a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const strict = parser.configure({ strict: true });

function partsOf(node: Node | null): Node[] {
  const parts: Node[] = [];
  for (let part = node?.firstChild; part; part = part.nextSibling) if (!PUNCTUATION.has(part.name)) parts.push(part);
  return parts;
}

function unquote(literal: string): string {
  const [, prefix = "", , body = ""] = /^(\w*)('''|"""|'|")(.*)\2$/s.exec(literal) ?? [];
  if (/r/i.test(prefix)) return body;
  return body.replace(ESCAPE, (_, code: string) => {
    if (/^[0-7]/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
    return code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (CONTROLS[code] ?? code);
  });
}

/** Nothing is run: what is no literal stays as its text. */
function literalOf(node: Node, source: string): unknown {
  const text = source.slice(node.from, node.to);
  const items = (): unknown[] => partsOf(node).map((part) => literalOf(part, source));
  switch (node.name) {
    case "String":
      return unquote(text);
    case "ContinuedString":
      return items().join("");
    case "Boolean":
      return text === "True";
    case "None":
      return null;
    case "Number":
    case "UnaryExpression": {
      const number = Number(text.replaceAll("_", ""));
      return Number.isFinite(number) ? number : text;
    }
    case "ParenthesizedExpression":
      return items()[0];
    case "ArrayExpression":
    case "TupleExpression":
    case "SetExpression":
      return items();
    case "DictionaryExpression":
      return Object.fromEntries(items().flatMap((key, index, all) => (index % 2 ? [] : [[key, all[index + 1]]])));
    default:
      return text;
  }
}

/** An argument without a name goes under its position, since a result file has no schema to name it by. */
function callOf(call: Node, source: string): PythonCall {
  const [callee, list] = partsOf(call);
  if (call.name !== "CallExpression" || !callee || !list) throw new SyntaxError("not a call");
  const entries: [string, unknown][] = [];
  const parts = partsOf(list);
  for (const [index, part] of parts.entries()) {
    if (part.name === "AssignOp" || parts[index + 1]?.name === "AssignOp") continue;
    const keyword = parts[index - 1]?.name === "AssignOp" ? parts[index - 2] : undefined;
    entries.push([keyword ? source.slice(keyword.from, keyword.to) : String(index), literalOf(part, source)]);
  }
  return { name: source.slice(callee.from, callee.to), arguments: Object.fromEntries(entries) };
}

/** Reads `move(to='b')`, or a list of such calls. */
export function readPythonCalls(text: string): PythonCall[] {
  const trimmed = text.trim();
  const source = trimmed.startsWith("[") ? trimmed : `[${trimmed}]`;
  try {
    const list = strict.parse(source).topNode.firstChild?.firstChild;
    if (list?.name !== "ArrayExpression" || list.to < source.length) throw new SyntaxError("not a list");
    return partsOf(list).map((call) => callOf(call, source));
  } catch (cause) {
    throw new InputError(`expected Python calls, and got ${JSON.stringify(trimmed.slice(0, 80))}`, { cause });
  }
}
