import { isDeepStrictEqual } from "node:util";
import { Document, isMap, isNode, isScalar, isSeq, parseDocument, visit } from "yaml";
import { isRecord } from "../../conversation/shape.js";

const STYLE = { lineWidth: 120, flowCollectionPadding: false };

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
  if (isSeq(node) && Array.isArray(value) && value.every(isRecord)) {
    const withId = (id: unknown): unknown => node.items.find((item) => isMap(item) && item.get("id") === id);
    node.items = value.map((item) => updated(document, withId(item.id), item));
    return node;
  }
  return Object.assign(nodeOf(document, value) as object, { comment: node.comment, commentBefore: node.commentBefore });
}

/** The YAML text of a value: a new one, or the `present` text brought up to date. */
export function yamlText(value: object, present?: string): string {
  const document: Document = present === undefined ? new Document() : parseDocument(present);
  const plain = present === undefined ? value : JSON.parse(JSON.stringify(value));
  if (present !== undefined && isDeepStrictEqual(document.toJS(), plain)) return present;
  document.contents = updated(document, document.contents, plain) as Document["contents"];
  return document.toString(STYLE);
}
