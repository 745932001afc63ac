import { isDeepStrictEqual } from "node:util";
import { CST, Document, isMap, isNode, isScalar, isSeq, Lexer, type Node, parseDocument, visit } from "yaml";
import { isRecord } from "../../conversation/shape.js";

const STYLE = { lineWidth: 120, flowCollectionPadding: false };
const HOMELESS = "# These comments stood by something that a compile has removed:";

/** Lists of numbers, and short ones of names, go in brackets. */
function nodeOf(document: Document, value: unknown): unknown {
  const node = document.createNode(value, { anchorPrefix: "result" });
  visit(node, {
    Seq(_, list) {
      const isNumber = (item: unknown): boolean => isScalar(item) && typeof item.value === "number";
      list.flow = list.items.every(isNumber) || (list.items.every(isScalar) && JSON.stringify(list.items).length < 100);
    },
  });
  return node;
}

/** Changes as little as it can, so that people's comments stay where they are. */
function updated(document: Document, node: unknown, value: unknown): unknown {
  if (!isNode(node)) return nodeOf(document, value);
  if (isDeepStrictEqual(node.toJS(document), value)) return node;
  if (isMap(node) && isRecord(value)) {
    node.items = node.items.filter(({ key }) => Object.hasOwn(value, String(key)));
    for (const [key, member] of Object.entries(value)) node.set(key, updated(document, node.get(key, true), member));
    return node;
  }
  if (isSeq(node) && Array.isArray(value) && node.items.length > 0) {
    const nameOf = (item: unknown): unknown => (isMap(item) ? item.get("id") : isScalar(item) && item.value);
    const named = new Map(node.items.map((item) => [nameOf(item), item]));
    node.items = value.map((item) => updated(document, named.get(isRecord(item) ? item.id : item), item));
    return node;
  }
  return Object.assign(nodeOf(document, value) as object, { comment: node.comment, commentBefore: node.commentBefore });
}

export function commentsIn(text: string): string[] {
  // The lexer puts a marker before a scalar, whose text can begin with # too.
  const tokens = [...new Lexer().lex(text)];
  return tokens
    .filter((token, at) => token.startsWith("#") && tokens[at - 1] !== CST.SCALAR)
    .map((each) => each.trim());
}

/** The YAML text of a value: a new one, or the `present` text brought up to date. */
export function yamlText(value: object, present?: string): string {
  if (present === undefined) {
    const document = new Document();
    return Object.assign(document, { contents: nodeOf(document, value) }).toString(STYLE);
  }
  const document: Document = parseDocument(present);
  const plain = JSON.parse(JSON.stringify(value));
  if (isDeepStrictEqual(document.toJS(), plain)) return present;
  // An alias would change, or break, with what it points to.
  visit(document, { Alias: (_, alias) => nodeOf(document, alias.toJS(document)) as Node });
  document.contents = updated(document, document.contents, plain) as Node;
  const text = document.toString(STYLE);
  const placed = new Set(commentsIn(text));
  const homeless = commentsIn(present).filter((comment) => !placed.has(comment));
  return homeless.length > 0 ? [text, HOMELESS, ...homeless, ""].join("\n") : text;
}
